#nullable enable
using System;
using System.Buffers.Binary;
using System.ComponentModel;
using System.Numerics;
using System.Runtime.InteropServices;
using System.Text;

namespace Pack
{
#pragma warning disable CS1591 // Each method is named after its Rust type.

    /// <summary>Lays a value out for the native library. It is for generated code.</summary>
    [EditorBrowsable(EditorBrowsableState.Never)]
    public sealed class Writer
    {
        private static readonly UTF8Encoding Strict = new(false, true);
        private byte[] bytes = new byte[256];
        private int len;
        private int depth;

        internal ReadOnlySpan<byte> Written => new(bytes, 0, len);

        public void Bool(bool value) => U8(value ? (byte)1 : (byte)0);
        public void U8(byte value) => Take(1)[0] = value;
        public void I8(sbyte value) => U8(unchecked((byte)value));
        public void U16(ushort value) => BinaryPrimitives.WriteUInt16LittleEndian(Take(2), value);
        public void I16(short value) => BinaryPrimitives.WriteInt16LittleEndian(Take(2), value);
        public void U32(uint value) => BinaryPrimitives.WriteUInt32LittleEndian(Take(4), value);
        public void I32(int value) => BinaryPrimitives.WriteInt32LittleEndian(Take(4), value);
        public void U64(ulong value) => BinaryPrimitives.WriteUInt64LittleEndian(Take(8), value);
        public void I64(long value) => BinaryPrimitives.WriteInt64LittleEndian(Take(8), value);
        public void F32(float value) => I32(new FloatBits { Value = value }.Bits);
        public void F64(double value) => I64(BitConverter.DoubleToInt64Bits(value));
        public void U128(BigInteger value) => Wide(value, value >> 128 == 0);
        public void I128(BigInteger value) => Wide(value, value >> 127 == 0 || value >> 127 == -1);
        public void Count(int count) => I32(count);

        public void Bytes(byte[]? value)
        {
            Count(NotNull(value).Length);
            value.AsSpan().CopyTo(Take(value!.Length));
        }

        public void Text(string? value)
        {
            var count = Strict.GetByteCount(NotNull(value));
            Count(count);
            Take(count);
            Strict.GetBytes(value!, 0, value!.Length, bytes, len - count);
        }

        /// <summary>Goes into a class or a collection. One that holds itself would overflow the stack, which ends a process.</summary>
        public T Enter<T>(T? value) where T : class => ++depth <= 1024 ? NotNull(value) : throw Refusal("it is nested too deeply, or holds itself");

        public void Leave() => depth--;

        internal static T NotNull<T>(T? value) where T : class => value ?? throw Refusal("it is null");

        public static void ExpectLength(Array? value, int expected)
        {
            if (NotNull(value).Length != expected) throw Refusal($"it has {value!.Length} elements, not {expected}");
        }

        internal void Clear() => (len, depth) = (0, 0);

        private static PackException Refusal(string cause) => new(ErrorCode.Invalid, "", cause);

        private void Wide(BigInteger value, bool fits)
        {
            if (!fits) throw Refusal("it is outside the range of its 128 bits");
            U64((ulong)(value & ulong.MaxValue));
            U64((ulong)((value >> 64) & ulong.MaxValue));
        }

        [StructLayout(LayoutKind.Explicit)]
        private struct FloatBits
        {
            [FieldOffset(0)] public float Value;
            [FieldOffset(0)] public int Bits;
        }

        private Span<byte> Take(int count)
        {
            if (count > bytes.Length - len) Array.Resize(ref bytes, checked(2 * (len + count)));
            return new(bytes, (len += count) - count, count);
        }
    }
}
