#nullable enable
using System;

namespace Pack
{
    /// <summary>Reads the messages of another version of a type.</summary>
    public sealed class Translator<T> : NativeObject
    {
        private readonly Codec<T> codec;

        /// <summary>It takes the peer's .schema bytes.</summary>
        public Translator(Codec<T> codec, ReadOnlySpan<byte> peer)
            : base(Native.pack_translator_new(codec.Handle, ref peer.Start(), peer.Len())) => this.codec = codec;

        /// <summary>A value that this version can't hold, such as a new variant, is an <see cref="ErrorCode.Incompatible"/> error.</summary>
        public T Decode(ReadOnlySpan<byte> message) =>
            codec.ReadNew(Engine.Result(Kept(Native.pack_translator_decode(Handle, ref message.Start(), message.Len()))));
    }
}
