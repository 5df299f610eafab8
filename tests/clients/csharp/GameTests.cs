using System.Diagnostics;
using Game;
using Pack;
using static Support;

static class GameTests
{
    static void Follow<T>(Codec<T> codec, string run, ReceiverOptions options)
    {
        options.Connection = 77;
        using var receiver = new Receiver<T>(codec, options);
        using var timeline = receiver.Timeline(64, extrapolate: 0.125);
        var (alive, index) = (new HashSet<ulong>(), 0);
        foreach (var row in Rows(run))
        {
            var (now, packet, tick) = (double.Parse(row[0]), Unhex(row[1]), double.Parse(row[6]));
            foreach (var bad in ++index % 40 == 0 ? Damaged(packet) : []) Throws(() => receiver.Read(bad), ErrorCode.Unrecognized);
            Equal(receiver.Read(packet), bool.Parse(row[2]));
            Equal((Hex(receiver.Ack()), Listed(codec, receiver), receiver.Rejections().Length), (row[3], row[4], int.Parse(row[5])));
            foreach (var change in receiver.Changes)
            {
                Equal(change.Kind switch { ChangeKind.Spawned => alive.Add(change.Id), ChangeKind.Died => alive.Remove(change.Id), _ => alive.Contains(change.Id) }, true);
                Equal(receiver.TryGet(change.Id, out _), !change.IsDespawn);
            }
            timeline.Observe(now);
            Equal(timeline.TickToDraw(now), tick);
            Equal(Listed(codec, timeline.EntitiesAt(tick)), row[7]);
            Equal((timeline.TryGet(1, tick, out var one), one), (timeline.EntitiesAt(tick).TryGetValue(1, out var same), same!));
        }
        Equal(receiver.Status() is { Tick: > 190, RoundTrip: > 1, Loss: > 0 } && receiver.UpdatedAt(1) > 180, true);
        receiver.Reset();
        Equal((receiver.Count, receiver.Changes.Length), (0, alive.Count));
    }

    public static void ItFollowsALossyRunWithPiecesAsRustDoes()
    {
        Follow(Entity.Codec, "plain.run", new());
        Follow(Entity.Codec, "plain.run", new() { ReuseObjects = true });
    }

    public static void AndOneOfAnotherVersionWithAModel() =>
        Follow(OldEntity.Codec, "patched.run", new() { Peer = Entity.Schema(), Model = Bytes("Entity.model") });

    static long BytesAllocated<T>(Codec<T> codec, string run, bool reuses)
    {
        using var receiver = new Receiver<T>(codec, new() { Connection = 77, ReuseObjects = reuses });
        using var timeline = receiver.Timeline(64);
        var (packets, ack, before, seen) = (Rows(run).Select(row => Unhex(row[1])).ToArray(), new byte[32], 0L, 0);
        for (var i = 0; i < packets.Length; i++)
        {
            if (i == 30) before = GC.GetAllocatedBytesForCurrentThread();
            receiver.Read(packets[i]);
            receiver.Ack(ack);
            timeline.Observe(i / 64.0);
            foreach (var (_, _) in receiver) seen++;
            seen += receiver.Changes.Length + timeline.EntitiesAt(timeline.TickToDraw(i / 64.0)!.Value).Count;
        }
        var allocated = GC.GetAllocatedBytesForCurrentThread() - before;
        Equal(seen > 1000, true);
        return allocated;
    }

    public static void ReadingAndPollingNumericEntitiesAllocatesNothing()
    {
        Equal(BytesAllocated(Pose.Codec, "poses.run", reuses: false), 0);
        Equal(BytesAllocated(Entity.Codec, "ships.run", reuses: true), 0);
    }

    public static void ItTranslatesMessagesAndRefusesDamagedSchemas()
    {
        using var translator = OldEntity.Translator(Entity.Schema());
        var pose = Pose.Decode(Bytes("header.message"));
        Throws(() => translator.Decode(Entity.Encode(new Entity.Drone())), ErrorCode.Incompatible);
        Equal<OldEntity>(translator.Decode(Entity.Encode(new Entity.Ship { Pose = pose, Wheels = new float[6] })), new OldEntity.Ship { Pose = pose });
        foreach (var peer in Damaged(Entity.Schema())) Throws(() => OldEntity.Receiver(new() { Peer = peer }), ErrorCode.Schema);
    }

    public static void ARustServerReadsItsInputsUnderLoss()
    {
        using var server = Process.Start(new ProcessStartInfo(Environment.GetEnvironmentVariable("SERVER")!) { RedirectStandardInput = true, RedirectStandardOutput = true })!;
        using var sender = Input.InputSender();
        var packet = new byte[1100];
        for (var tick = 1u; tick <= 200; tick++)
        {
            sender.Push(tick, new() { Stick = (tick / 256f, -1), Slot = (byte)(tick / 7 % 10) });
            var len = sender.Write(packet);
            Equal(len < 32, true);
            if (tick % 3 == 0) continue;
            server.StandardInput.WriteLine(Hex(packet.AsSpan(0, len)));
            var ack = server.StandardOutput.ReadLine()!;
            Equal(sender.Ack(Unhex(ack + "ffff")), ack.Length / 2);
        }
        Throws(() => sender.Write(new byte[2]), ErrorCode.ShortBuffer);
        server.StandardInput.Close();
        server.WaitForExit();
        Equal(server.ExitCode, 0);
    }

    public static void ItPlaysAndSeeksInAnotherVersionsReplay()
    {
        using var replay = OldEntity.Replay(Bytes("match.replay"), Chat.Codec);
        Equal((replay.Ticks!.Value, replay.FrameCount, replay.IsTruncated), ((10ul, 98ul), 45ul, false));
        Equal((replay.TryGetHeader(Pose.Codec, out var header), header), (true, Pose.Decode(Bytes("header.message"))));
        foreach (var skipped in new[] { 0, 31 })
        {
            replay.Seek(9 + 2 * (ulong)skipped);
            foreach (var row in Rows("match.frames")[skipped..])
            {
                Equal(replay.Next(), true);
                Equal([$"{replay.Tick}", Listed(OldEntity.Codec, replay.Entities), string.Join(',', replay.Events.SelectMany(chat => chat))], row);
            }
            Equal(replay.Next(), false);
        }
    }

    public static void ADamagedReplayThrowsAndItsOtherFramesStillPlay()
    {
        var (frames, playedAfterErrors) = (Rows("match.frames").ToDictionary(row => ulong.Parse(row[0]), row => row[1]), 0);
        foreach (var bytes in Damaged(Bytes("match.replay"), 61))
        {
            try
            {
                using var replay = OldEntity.Replay(bytes);
                for (int calls = 0, errors = 0; calls < 50; calls++)
                {
                    try
                    {
                        if (!replay.Next()) break;
                        Equal(Listed(OldEntity.Codec, replay.Entities), frames[replay.Tick]);
                        playedAfterErrors += errors;
                    }
                    catch (PackException error) when (error.Code == ErrorCode.File)
                    {
                        Equal(++errors < 3, true);
                    }
                }
            }
            catch (PackException error) when (error.Code == ErrorCode.File)
            {
                // Its start is damaged.
            }
        }
        Equal(playedAfterErrors > 0, true);
    }

    public static void AMillionObjectsLeakNothingAndOneThatIsDisposedOfThrows()
    {
        var (receiver, replay, peer) = (Input.Receiver(), Bytes("match.replay"), Input.Schema());
        Func<IDisposable>[] makers = [() => Input.Receiver(), () => Input.InputSender(), () => Input.Translator(peer), () => receiver.Timeline(60)];
        (int Objects, long Bytes) Cycle(int count)
        {
            for (var i = 0; i < count; i++) (i % 1001 > 0 ? makers[i % 4]() : Entity.Replay(replay)).Dispose();
            GC.Collect(GC.MaxGeneration, GCCollectionMode.Aggressive, blocking: true, compacting: true);
            return (Engine.LiveObjects, Environment.WorkingSet);
        }
        var (before, after) = (Cycle(50_000), Cycle(1_000_000));
        Equal((after.Objects, after.Bytes - before.Bytes < 8 << 20), (before.Objects, true));
        receiver.Dispose();
        receiver.Dispose();
        Throws(() => receiver.Ack(), ErrorCode.Handle);
    }
}
