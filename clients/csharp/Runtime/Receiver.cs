#nullable enable
using System;
using System.Collections;
using System.Collections.Generic;

namespace Pack
{
    /// <summary>Follows the entities that a Rust <c>Sender</c> writes. Iterating gives each with its id.</summary>
    public sealed class Receiver<T> : NativeObject, IEnumerable<KeyValuePair<ulong, T>>
    {
        private readonly Codec<T> codec;
        private readonly bool reuses;
        private readonly Dictionary<ulong, T> entities = new();
        private Change<T>[] changes = Array.Empty<Change<T>>();
        private int changeCount;

        /// <summary>A receiver of that type's values.</summary>
        public Receiver(Codec<T> codec, ReceiverOptions? options = null)
            : base(Make(codec, options ?? new())) => (this.codec, reuses) = (codec, options?.ReuseObjects ?? false);

        /// <summary>What the last packet did, in order.</summary>
        public ReadOnlySpan<Change<T>> Changes => new(changes, 0, changeCount);

        /// <summary>The number of entities.</summary>
        public int Count => entities.Count;

        /// <summary>Applies a packet whole, or throws. Returns false if a newer one has overtaken it.</summary>
        public bool Read(ReadOnlySpan<byte> packet) => Apply(Native.pack_receiver_read(Handle, ref packet.Start(), packet.Len()));

        /// <summary>Starts over, as after a map change: all entities despawn, and the sender follows at the next ack.</summary>
        public void Reset() => Apply(Native.pack_receiver_reset(Handle));

        /// <summary>Returns the encoded <c>Ack</c>, to put in each datagram to the server.</summary>
        public byte[] Ack() => Engine.ToArray(Kept(Native.pack_receiver_ack(Handle)));

        /// <summary>Writes the ack to a buffer, and returns its length.</summary>
        public int Ack(Span<byte> buffer) => Engine.CopyTo(Kept(Native.pack_receiver_ack(Handle)), buffer);

        /// <summary>Gets an entity, if it is alive.</summary>
        public bool TryGet(ulong id, out T value) => entities.TryGetValue(id, out value!);

        /// <summary>The tick of the last packet that carried an entity.</summary>
        public ulong? UpdatedAt(ulong id) => Engine.Result(Kept(Native.pack_receiver_updated_at(Handle, id))).OptionalU64();

        /// <summary>The newest packet's tick, the last tick at which all entities were the server's, the round trip in ticks, and the share of packets lost.</summary>
        public (ulong? Tick, ulong? CompleteTick, float? RoundTrip, float Loss) Status()
        {
            var reader = Engine.Result(Kept(Native.pack_receiver_status(Handle)));
            return (reader.OptionalU64(), reader.OptionalU64(), reader.Count() > 0 ? reader.F32() : null, reader.F32());
        }

        /// <summary>The peer's entities that this version of the type can't hold.</summary>
        public (ulong Id, PackException Error)[] Rejections()
        {
            var reader = Engine.Result(Kept(Native.pack_receiver_rejections(Handle)));
            var rejections = new (ulong, PackException)[reader.Count()];
            for (var i = 0; i < rejections.Length; i++) rejections[i] = (reader.U64(), new(ErrorCode.Incompatible, reader.Text(), reader.Text()));
            return rejections;
        }

        /// <summary>
        /// Makes a timeline of these entities. It reaches <paramref name="history"/> seconds back, and keeps an entity
        /// moving for <paramref name="extrapolate"/> seconds past its newest value.
        /// </summary>
        public Timeline<T> Timeline(double ticksASecond, double history = 4, double extrapolate = 0) =>
            new(Native.pack_timeline_new(Handle, ticksASecond, history, extrapolate), this, codec, reuses);

        /// <summary>A struct, so that <c>foreach</c> allocates nothing.</summary>
        public Dictionary<ulong, T>.Enumerator GetEnumerator() => entities.GetEnumerator();

        IEnumerator<KeyValuePair<ulong, T>> IEnumerable<KeyValuePair<ulong, T>>.GetEnumerator() => GetEnumerator();

        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

        private static int Make(Codec<T> codec, ReceiverOptions options)
        {
            if (options.Peer is { Length: 0 }) throw new PackException(ErrorCode.Schema, "", "the peer's schema is empty");
            ReadOnlySpan<byte> peer = options.Peer, model = options.Model;
            return Native.pack_receiver_new(
                codec.Handle, ref peer.Start(), peer.Len(), ref model.Start(), model.Len(), options.MaxEntities, options.MaxEntityBytes, options.Connection);
        }

        private bool Apply(int status)
        {
            var reader = Engine.Result(Kept(status));
            changeCount = status > 0 ? reader.Count() : 0;
            if (changeCount > changes.Length) changes = new Change<T>[2 * changeCount];
            for (var i = 0; i < changeCount; i++)
            {
                var (kind, id) = ((ChangeKind)reader.U8(), reader.U64());
                var value = reuses && entities.TryGetValue(id, out var old) ? codec.ReadOver(reader, old) : codec.ReadNew(reader);
                changes[i] = new(kind, id, value);
                if (changes[i].IsDespawn) entities.Remove(id);
                else entities[id] = value;
            }
            return status > 0;
        }
    }
}
