#nullable enable
using System;
using System.Collections.Generic;

namespace Pack
{
    /// <summary>Plays a replay from a copy of its bytes. Any version of the types may have recorded it.</summary>
    public sealed class Replay<T, TEvent> : NativeObject
    {
        private readonly Codec<T> entityCodec;
        private readonly Codec<TEvent>? eventCodec;
        private readonly Dictionary<ulong, T> entities = new();
        private readonly List<TEvent> events = new();

        /// <summary>With no codec for the events, they are passed over.</summary>
        public Replay(Codec<T> entities, Codec<TEvent>? events, ReadOnlySpan<byte> file)
            : base(Native.pack_replay_new(entities.Handle, events?.Handle ?? 0, ref file.Start(), file.Len()))
        {
            (entityCodec, eventCodec) = (entities, events);
            var reader = Engine.Result(Native.pack_replay_summary(Handle));
            Ticks = reader.Count() > 0 ? (reader.U64(), reader.U64()) : null;
            (FrameCount, IsTruncated) = (reader.U64(), reader.Bool());
        }

        /// <summary>Those of the first frame and the last, unless there are none.</summary>
        public (ulong First, ulong Last)? Ticks { get; }

        /// <summary>The number of frames.</summary>
        public ulong FrameCount { get; }

        /// <summary>Whether the file was cut short or never finished. Its whole chunks play all the same.</summary>
        public bool IsTruncated { get; }

        /// <summary>The present frame's tick.</summary>
        public ulong Tick { get; private set; }

        /// <summary>Its entities.</summary>
        public IReadOnlyDictionary<ulong, T> Entities => entities;

        /// <summary>Its events.</summary>
        public IReadOnlyList<TEvent> Events => events;

        /// <summary>Moves to the next frame, or returns false after the last. After an error, it goes on past the cause.</summary>
        public bool Next()
        {
            var status = Kept(Native.pack_replay_next(Handle));
            var reader = Engine.Result(status);
            if (status == 0) return false;
            Tick = reader.U64();
            entities.Clear();
            events.Clear();
            for (var count = reader.Count(); count > 0; count--) entities.Add(reader.U64(), entityCodec.ReadNew(reader));
            for (var count = reader.Count(); count > 0; count--) events.Add(eventCodec!.ReadNew(reader));
            return true;
        }

        /// <summary>Makes the first frame at or after a tick the next.</summary>
        public void Seek(ulong tick) => Engine.Check(Kept(Native.pack_replay_seek(Handle, tick)));

        /// <summary>Gets the recorder's header, if it has one.</summary>
        public bool TryGetHeader<THeader>(Codec<THeader> codec, out THeader header)
        {
            var reader = Engine.Result(Kept(Native.pack_replay_header(Handle, codec.Handle)));
            var exists = reader.Count() > 0;
            header = exists ? codec.ReadNew(reader) : default!;
            return exists;
        }
    }
}
