using System.Numerics;
using Game;
using Pack;
using static Support;

static class TypeTests
{
    static Zoo Sample() => new()
    {
        Class = 200,
        MaxSpeed = -300,
        MaxSpeed_ = true,
        Encode_ = ulong.MaxValue,
        Zoo_ = -BigInteger.Pow(2, 127),
        Evil = char.ConvertToUtf32("🦀", 0),
        Größe = new() { Value = 0.1 },
        Text = "\ufeffnaïve",
        Bytes = [1, 2, 255],
        Position = (1.5f, -2, 8),
        Grid = [new(1, -2), new(3, -4)],
        Maybe = [null, new(null), new(0)],
        Map = new() { Value = new() { ["b"] = [], ["a"] = [7, 8] } },
        ByOption = new() { [new(4)] = Team.Red, [new(null)] = Team.Script },
        ByOrder = new()
        {
            [new Order.Idle()] = 1,
            [new Order.Order_ { Value = 2 }] = 2,
            [new Order.Decode_ { Kind = 3, Idle_ = true }] = 3,
            [new Order.Move { Item1 = -1, Item2 = 1 }] = 4,
        },
        Teams = [Team.Red, Team.Script],
        Pairs = (new PairU8 { First = 1, Second = 2 }, new PairString { First = "x", Second = "" }),
        Tree = new() { Children = [new() { Children = [] }] },
        Chain = new() { Next = new() },
        Kinds = (new WeaponsKind { Item1 = 9 }, new ArmourKind()),
        Outcome = new Result.Ok { Value = new() { Secs = 3, Nanos = 5 } },
        Host = 258,
    };

    public static void AValueOfEveryKindHasTheBytesThatItHasInRust()
    {
        Equal(Zoo.Encode(Sample()), Bytes("zoo.message"));
        Equal(Zoo.Decode(Bytes("zoo.message")), Sample());
        Equal(Zoo.Snap(Sample() with { Position = (1.4f, -2.1f, 99) }), Sample());
        Equal(Zoo.Snap(Sample()).ByOrder[new Order.Order_ { Value = 2 }], 2);
        Equal(Team_Codec.Decode(Team_Codec.Encode(Team.Script)), Team.Script);
        List<string> lengthy = [new('x', 300_000), ""];
        Equal(Chat.DecodeDelta(["x"], Chat.EncodeDelta(["x"], lengthy)), lengthy);
    }

    public static void NothingWrapsAndEachErrorNamesItsField()
    {
        foreach (var (zoo, path) in new[]
        {
            (Sample() with { Zoo_ = BigInteger.Pow(2, 127) }, "zoo"),
            (Sample() with { Text = "\ud800" }, "text"),
            (Sample() with { Text = null! }, "text"),
            (Sample() with { Position = (0, float.NaN, 0) }, "position"),
            (Sample() with { Grid = [] }, "grid[0]"),
            (Sample() with { Teams = [(Team)2] }, "teams[0]"),
            (Sample() with { Tree = default }, "tree.children"),
        })
        {
            Throws(() => Zoo.Encode(zoo), ErrorCode.Invalid, path);
        }
        var ring = new Chain();
        ring.Next = ring;
        Throws(() => Chain.Encode(ring), ErrorCode.Limit);
        Throws(() => Zoo.Codec.Encode(Sample(), new byte[3]), ErrorCode.ShortBuffer);
    }

    public static void AnyThreadMayUseAType() => Parallel.For(0, 2000, slot =>
    {
        var input = new Input { Slot = (byte)(slot % 20) };
        if (input.Slot < 10) Equal(Input.Decode(Input.Encode(input)), input);
        else Throws(() => Input.Encode(input), ErrorCode.Invalid, "slot");
    });
}
