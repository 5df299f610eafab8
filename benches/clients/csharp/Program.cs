// Reads one track's packets in C#, as `tracks.ts` does, and prints the ns a packet.

using System.Diagnostics;
using Pack;

var packets = Console.In.ReadToEnd().TrimEnd().Split('\n').Select(line => Convert.FromHexString(line.Split(' ')[0])).ToArray();
Console.WriteLine(args[0] == "Pose" ? Time(Tracks.Pose.Codec) : Time(Tracks.Point.Codec));

double Time<T>(Codec<T> codec)
{
    var (least, last) = (double.MaxValue, new T[1]);
    for (var all = Stopwatch.StartNew(); all.ElapsedMilliseconds < 1000;)
    {
        var round = Stopwatch.StartNew();
        using var receiver = new Receiver<T>(codec);
        foreach (var packet in packets)
        {
            receiver.Read(packet);
            foreach (var change in receiver.Changes) last[0] = change.Value;
        }
        least = Math.Min(least, round.Elapsed.TotalNanoseconds / packets.Length);
    }
    return least;
}
