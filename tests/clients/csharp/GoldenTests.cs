using System.Reflection;
using Pack;
using static Support;

static class GoldenTests
{
    const BindingFlags Hidden = BindingFlags.Instance | BindingFlags.NonPublic;

    public static void EveryVectorIsReproduced()
    {
        var codecs = typeof(Reader).Assembly.GetTypes().Where(type => type.Namespace == "Golden").Select(type => type.GetProperty("Codec")?.GetValue(null)).OfType<object>();
        var bySchema = codecs.ToLookup(codec => Hex((byte[])((dynamic)codec).Schema()));
        var (rows, failures) = (Directory.GetFiles($"{Folder}/golden", "*.vectors").SelectMany(path => Rows($"golden/{Path.GetFileName(path)}")).ToArray(), 0);
        foreach (var row in rows)
        {
            try
            {
                Check((dynamic)bySchema[Hex(Bytes($"golden/{row[0]}"))].First(), row[1], row[2], row[3], row[4], row[5]);
            }
            catch (Exception error)
            {
                Console.WriteLine($"{string.Join(' ', row)}: {error.Message}");
                failures++;
            }
        }
        Equal((rows.Length > 1000, failures), (true, 0));
    }

    static void Check<T>(Codec<T> codec, string baseline, string input, string bytes, string value, string cause)
    {
        T Built(string laidOut)
        {
            var reader = new Reader();
            typeof(Reader).GetField("bytes", Hidden)!.SetValue(reader, Unhex(laidOut));
            return (T)typeof(Codec<T>).GetMethod("ReadNew", Hidden)!.Invoke(codec, [reader])!;
        }
        T Decode() => baseline switch
        {
            "-" => codec.Decode(Unhex(bytes)),
            "bulk" => codec.DecodeBulk(Unhex(bytes)),
            _ => codec.DecodeDelta(Built(baseline), Unhex(bytes)),
        };

        if (value == "-") Throws(() => Decode(), cause == "-" ? null : Enum.Parse<ErrorCode>(cause, ignoreCase: true));
        else Equal(Decode(), Built(value));
        if (input == "-" || baseline == "bulk") return;
        Equal(Hex(baseline == "-" ? codec.Encode(Built(input)) : codec.EncodeDelta(Built(baseline), Built(input))), bytes);
        Equal(codec.Snap(Built(input)), Built(value));
    }
}
