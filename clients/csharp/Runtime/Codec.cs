#nullable enable
using System;
using System.Text;
using System.Threading;

namespace Pack
{
    /// <summary>A Rust type, as <c>packtool generate</c> exports it. Any thread may use it, and each method may throw a <see cref="PackException"/>.</summary>
    public abstract class Codec<T>
    {
        [ThreadStatic] private static Writer[]? writers;
        private readonly byte[] schema;
        private int handle;

        /// <summary>For generated code. The schema is in hexadecimal.</summary>
        protected Codec(string schema)
        {
            this.schema = new byte[Writer.NotNull(schema).Length / 2];
            for (var i = 0; i < this.schema.Length; i++) this.schema[i] = Convert.ToByte(schema.Substring(2 * i, 2), 16);
        }

        /// <summary>It is made at its first use, so that a missing library fails that call and no static constructor.</summary>
        internal int Handle
        {
            get
            {
                if (handle != 0) return handle;
                ReadOnlySpan<byte> file = schema;
                var made = Engine.Check(Native.pack_schema_new(ref file.Start(), file.Len()));
                if (Interlocked.CompareExchange(ref handle, made, 0) != 0) _ = Native.pack_free(made);
                return handle;
            }
        }

        /// <summary>The bytes of its .schema file, to send to a peer that may have another version.</summary>
        public byte[] Schema() => (byte[])schema.Clone();

        /// <summary>Returns the value's message.</summary>
        public byte[] Encode(T value) => Engine.ToArray(EncodeToResult(LayOut(value)));

        /// <summary>Writes the value's message to a buffer, and returns its length.</summary>
        public int Encode(T value, Span<byte> buffer) => Engine.CopyTo(EncodeToResult(LayOut(value)), buffer);

        /// <summary>Returns the message's value.</summary>
        public T Decode(ReadOnlySpan<byte> message) => ReadNew(Engine.Result(Native.pack_decode(Handle, ref message.Start(), message.Len())));

        /// <summary>Returns the value of what pack_core::bulk has encoded.</summary>
        public T DecodeBulk(ReadOnlySpan<byte> bytes) => ReadNew(Engine.Result(Native.pack_decode_bulk(Handle, ref bytes.Start(), bytes.Len())));

        /// <summary>Returns the delta from one value to the other.</summary>
        public byte[] EncodeDelta(T baseline, T value)
        {
            ReadOnlySpan<byte> from = LayOut(baseline), to = LayOut(value, 1);
            return Engine.ToArray(Native.pack_encode_delta(Handle, ref from.Start(), from.Len(), ref to.Start(), to.Len()));
        }

        /// <summary>Returns the value that the delta makes of the baseline.</summary>
        public T DecodeDelta(T baseline, ReadOnlySpan<byte> delta)
        {
            var from = LayOut(baseline);
            return ReadNew(Engine.Result(Native.pack_decode_delta(Handle, ref from.Start(), from.Len(), ref delta.Start(), delta.Len())));
        }

        /// <summary>Returns the value that a receiver of this one gets.</summary>
        public T Snap(T value)
        {
            var laidOut = LayOut(value);
            return ReadNew(Engine.Result(Native.pack_snap(Handle, ref laidOut.Start(), laidOut.Len())));
        }

        internal T ReadNew(Reader reader) => ReadOver(reader, default!);

        /// <summary>It reuses the objects in <paramref name="old"/>.</summary>
        internal T ReadOver(Reader reader, T old)
        {
            Read(reader, ref old);
            return old;
        }

        /// <summary>The bytes are good until this thread uses that one of its two writers again.</summary>
        internal ReadOnlySpan<byte> LayOut(in T value, int which = 0)
        {
            var writer = (writers ??= new[] { new Writer(), new Writer() })[which];
            writer.Clear();
            try
            {
                Write(writer, value);
                return writer.Written;
            }
            catch (PackException error)
            {
                throw Located(error.Cause, writer.Written);
            }
            catch (EncoderFallbackException)
            {
                throw Located("the string has a lone surrogate", writer.Written);
            }
        }

        /// <summary>Fills in a value, and reuses the objects that it has.</summary>
        protected abstract void Read(Reader r, ref T v);

        /// <summary>Lays a value out.</summary>
        protected abstract void Write(Writer w, in T v);

        private int EncodeToResult(ReadOnlySpan<byte> value) => Native.pack_encode(Handle, ref value.Start(), value.Len());

        /// <summary>The library finds the value cut short at the very field that was refused, and names it.</summary>
        private PackException Located(string cause, ReadOnlySpan<byte> written)
        {
            try
            {
                Engine.Check(EncodeToResult(written));
                return new(ErrorCode.Invalid, "", cause);
            }
            catch (PackException cut)
            {
                return cut.Code == ErrorCode.Truncated ? new(ErrorCode.Invalid, cut.Path, cause) : cut;
            }
        }
    }
}
