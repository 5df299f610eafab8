#nullable enable
using System;
using System.Collections.Generic;

namespace Pack
{
    /// <summary>A receiver's entities at any tick of the recent past, blended as their Rust attributes say.</summary>
    public sealed class Timeline<T> : NativeObject
    {
        private readonly Receiver<T> receiver;
        private readonly Codec<T> codec;
        private readonly bool reuses;
        private Dictionary<ulong, T> drawn = new(), drawnBefore = new();

        internal Timeline(int status, Receiver<T> receiver, Codec<T> codec, bool reuses)
            : base(status) => (this.receiver, this.codec, this.reuses) = (receiver, codec, reuses);

        /// <summary>Call it after each packet that the receiver reads. <paramref name="now"/> is in seconds, on any steady clock.</summary>
        public void Observe(double now)
        {
            Engine.Check(Kept(Native.pack_timeline_observe(Handle, now)));
            GC.KeepAlive(receiver);
        }

        /// <summary>The tick to draw, just far enough in the past for the link's jitter. It never runs backwards.</summary>
        public double? TickToDraw(double now)
        {
            var reader = Engine.Result(Kept(Native.pack_timeline_tick_to_draw(Handle, now)));
            return reader.Count() > 0 ? reader.F64() : null;
        }

        /// <summary>Gets an entity at a tick, unless it was not alive or not visible then.</summary>
        public bool TryGet(ulong id, double tick, out T value)
        {
            var reader = Engine.Result(Kept(Native.pack_timeline_at(Handle, id, tick)));
            var isAlive = reader.Count() > 0;
            value = isAlive ? codec.ReadNew(reader) : default!;
            return isAlive;
        }

        /// <summary>All entities at a tick. The dictionary is the timeline's own, and is good until the next call.</summary>
        public Dictionary<ulong, T> EntitiesAt(double tick)
        {
            var reader = Engine.Result(Kept(Native.pack_timeline_entities(Handle, tick)));
            (drawn, drawnBefore) = (drawnBefore, drawn);
            drawn.Clear();
            for (var count = reader.Count(); count > 0; count--)
            {
                var id = reader.U64();
                drawn[id] = reuses && drawnBefore.TryGetValue(id, out var old) ? codec.ReadOver(reader, old) : codec.ReadNew(reader);
            }
            return drawn;
        }
    }
}
