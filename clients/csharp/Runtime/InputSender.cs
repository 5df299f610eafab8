#nullable enable
using System;

namespace Pack
{
    /// <summary>As Rust's <c>InputOptions</c>. A 0 stands for the default.</summary>
    public sealed class InputSenderOptions
    {
        /// <summary>How many unacked inputs ride in each packet.</summary>
        public uint Redundancy { get; set; }

        /// <summary>The greatest encoded size of one input.</summary>
        public uint MaxInputBytes { get; set; }

        /// <summary>The session's id, which the server must share.</summary>
        public ulong Connection { get; set; }
    }

    /// <summary>Sends an input for each tick to a Rust <c>InputReceiver</c>, and repeats it until it is acked.</summary>
    public sealed class InputSender<T> : NativeObject
    {
        private readonly Codec<T> codec;

        /// <summary>A sender of that type's values.</summary>
        public InputSender(Codec<T> codec, InputSenderOptions? options = null)
            : base(Native.pack_input_sender_new(codec.Handle, options?.Redundancy ?? 0, options?.MaxInputBytes ?? 0, options?.Connection ?? 0)) => this.codec = codec;

        /// <summary>Adds the input of a tick, which must be later than the last.</summary>
        public void Push(ulong tick, in T input)
        {
            var value = codec.LayOut(input);
            Engine.Check(Kept(Native.pack_input_sender_push(Handle, tick, ref value.Start(), value.Len())));
        }

        /// <summary>Writes a packet of the newest unacked inputs that fit, and returns its length.</summary>
        public int Write(Span<byte> packet) => Engine.CopyTo(Kept(Native.pack_input_sender_write(Handle, (UIntPtr)packet.Length)), packet);

        /// <summary>Takes the server's <c>InputAck</c> from the start of these bytes, and returns its length.</summary>
        public int Ack(ReadOnlySpan<byte> datagram) => Engine.Check(Kept(Native.pack_input_sender_ack(Handle, ref datagram.Start(), datagram.Len())));

        /// <summary>Forgets all inputs, so that ticks can start over. The server must reset its receiver too.</summary>
        public void Reset() => Engine.Check(Kept(Native.pack_input_sender_reset(Handle)));
    }
}
