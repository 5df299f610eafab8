#nullable enable
using System;
using System.ComponentModel;
using System.Numerics;
using System.Runtime.InteropServices;
using System.Text;

namespace Pack
{
#pragma warning disable CS1591 // Each method is named after its Rust type.

    /// <summary>Reads what the native library has laid out. It is for generated code.</summary>
    [EditorBrowsable(EditorBrowsableState.Never)]
    public sealed class Reader
    {
        private const int KeptBytes = 1 << 20;
        private byte[] bytes = new byte[1 << 12];
        private char[] chars = new char[256];
        private int at;

        public bool Bool() => U8() != 0;
        public byte U8() => MemoryMarshal.Read<byte>(Take(1));
        public sbyte I8() => MemoryMarshal.Read<sbyte>(Take(1));
        public ushort U16() => MemoryMarshal.Read<ushort>(Take(2));
        public short I16() => MemoryMarshal.Read<short>(Take(2));
        public uint U32() => MemoryMarshal.Read<uint>(Take(4));
        public int I32() => MemoryMarshal.Read<int>(Take(4));
        public ulong U64() => MemoryMarshal.Read<ulong>(Take(8));
        public long I64() => MemoryMarshal.Read<long>(Take(8));
        public float F32() => MemoryMarshal.Read<float>(Take(4));
        public double F64() => MemoryMarshal.Read<double>(Take(8));
        public BigInteger U128() => U64() | ((BigInteger)U64() << 64);
        public BigInteger I128() => U64() | ((BigInteger)I64() << 64);
        public int Count() => checked((int)U32());
        public byte[] Bytes() => Take(Count()).ToArray();

        /// <summary>It returns <paramref name="old"/> if that is the same, and so allocates nothing.</summary>
        public string Text(string? old = null)
        {
            var len = Take(Count()).Length;
            if (len > chars.Length) return Encoding.UTF8.GetString(bytes, at - len, len);
            var count = Encoding.UTF8.GetChars(bytes, at - len, len, chars, 0);
            return old is not null && old.AsSpan().SequenceEqual(chars.AsSpan(0, count)) ? old : new string(chars, 0, count);
        }

        internal ulong? OptionalU64() => Count() > 0 ? U64() : null;

        /// <summary>Starts over, and returns room for so many bytes.</summary>
        internal Span<byte> Refill(int len)
        {
            if (len > bytes.Length || bytes.Length > Math.Max(KeptBytes, 4L * len)) bytes = new byte[len + Math.Min(len, KeptBytes)];
            at = 0;
            return bytes;
        }

        private ReadOnlySpan<byte> Take(int len) => new(bytes, (at += len) - len, len);
    }
}
