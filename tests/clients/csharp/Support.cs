using System.Collections;
using System.Reflection;
using Pack;

static class Support
{
    public static readonly string Folder = Environment.GetEnvironmentVariable("FIXTURES")!;

    public static byte[] Bytes(string name) => File.ReadAllBytes(Path.Join(Folder, name));
    public static string[][] Rows(string name) => File.ReadAllLines(Path.Join(Folder, name)).Select(line => line.Split(' ')).ToArray();
    public static string Hex(ReadOnlySpan<byte> bytes) => Convert.ToHexString(bytes).ToLowerInvariant();
    public static byte[] Unhex(string text) => Convert.FromHexString(text);

    public static string Listed<T>(Codec<T> codec, IEnumerable<KeyValuePair<ulong, T>> entities) =>
        string.Join(',', entities.OrderBy(entity => entity.Key).Select(entity => $"{entity.Key}:{Hex(codec.Encode(entity.Value))}"));

    /// <summary>All of a value, with floats by their bits, and sets and maps in order.</summary>
    static string Show(object? value) => value switch
    {
        null => "null",
        float number => $"f{BitConverter.SingleToInt32Bits(number)}",
        double number => $"d{BitConverter.DoubleToInt64Bits(number)}",
        string or bool or IFormattable => $"'{value}'",
        IList list => $"[{string.Join(',', list.Cast<object?>().Select(Show))}]",
        IEnumerable entries => $"{{{string.Join(',', entries.Cast<object?>().Select(Show).Order(StringComparer.Ordinal))}}}",
        _ => $"{value.GetType().Name}({string.Join(',', value.GetType().GetFields(BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic).Select(field => Show(field.GetValue(value))))})",
    };

    public static void Equal<T>(T actual, T expected)
    {
        if (Show(actual) != Show(expected)) throw new InvalidOperationException($"got {Show(actual)}, not {Show(expected)}");
    }

    public static void Throws(Action action, ErrorCode? code = null, string? path = null)
    {
        try
        {
            action();
        }
        catch (PackException error) when (error.Code != ErrorCode.Panic)
        {
            Equal((error.Code, error.Path), (code ?? error.Code, path ?? error.Path));
            return;
        }
        throw new InvalidOperationException("nothing was thrown");
    }

    public static IEnumerable<byte[]> Damaged(byte[] bytes, int stride = 1)
    {
        for (var at = 0; at < bytes.Length; at += stride)
        {
            yield return bytes[..at];
            yield return bytes.Select((value, index) => (byte)(index == at ? value ^ (1 << (at % 8)) : value)).ToArray();
        }
    }

    /// <summary>Runs each public method of the classes of tests.</summary>
    static int Main()
    {
        var failures = 0;
        foreach (var test in new[] { typeof(GoldenTests), typeof(TypeTests), typeof(GameTests) }.SelectMany(tests => tests.GetMethods(BindingFlags.Public | BindingFlags.Static)))
        {
            try
            {
                test.Invoke(null, null);
                Console.WriteLine($"ok {test.Name}");
            }
            catch (TargetInvocationException error)
            {
                Console.WriteLine($"FAILED {test.Name}: {error.InnerException}");
                failures++;
            }
        }
        return failures;
    }
}
