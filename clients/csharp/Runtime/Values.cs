#nullable enable
using System;
using System.Collections.Generic;

namespace Pack
{
#pragma warning disable CS1591, CA1051 // Plain data, whose fields generated code fills in by reference.

    /// <summary>Rust's <c>[T; 2]</c>, with no allocation. A tuple converts to it.</summary>
    public struct Array2<T> : IEquatable<Array2<T>>
    {
        public T X, Y;

        public Array2(T x, T y) => (X, Y) = (x, y);

        public readonly int Length => 2;

        public readonly T this[int index] => index switch { 0 => X, 1 => Y, _ => throw new ArgumentOutOfRangeException(nameof(index)) };

        public static implicit operator Array2<T>((T X, T Y) parts) => new(parts.X, parts.Y);

        public static bool operator ==(Array2<T> a, Array2<T> b) => a.Equals(b);

        public static bool operator !=(Array2<T> a, Array2<T> b) => !a.Equals(b);

        public readonly void Deconstruct(out T x, out T y) => (x, y) = (X, Y);

        public readonly bool Equals(Array2<T> other) => (X, Y).Equals((other.X, other.Y));

        public override readonly bool Equals(object? obj) => obj is Array2<T> other && Equals(other);

        public override readonly int GetHashCode() => (X, Y).GetHashCode();

        public override readonly string ToString() => (X, Y).ToString();
    }

    /// <summary>Rust's <c>[T; 3]</c>, with no allocation. A tuple converts to it.</summary>
    public struct Array3<T> : IEquatable<Array3<T>>
    {
        public T X, Y, Z;

        public Array3(T x, T y, T z) => (X, Y, Z) = (x, y, z);

        public readonly int Length => 3;

        public readonly T this[int index] => index switch { 0 => X, 1 => Y, 2 => Z, _ => throw new ArgumentOutOfRangeException(nameof(index)) };

        public static implicit operator Array3<T>((T X, T Y, T Z) parts) => new(parts.X, parts.Y, parts.Z);

        public static bool operator ==(Array3<T> a, Array3<T> b) => a.Equals(b);

        public static bool operator !=(Array3<T> a, Array3<T> b) => !a.Equals(b);

        public readonly void Deconstruct(out T x, out T y, out T z) => (x, y, z) = (X, Y, Z);

        public readonly bool Equals(Array3<T> other) => (X, Y, Z).Equals((other.X, other.Y, other.Z));

        public override readonly bool Equals(object? obj) => obj is Array3<T> other && Equals(other);

        public override readonly int GetHashCode() => (X, Y, Z).GetHashCode();

        public override readonly string ToString() => (X, Y, Z).ToString();
    }

    /// <summary>Rust's <c>[T; 4]</c>, with no allocation. A tuple converts to it.</summary>
    public struct Array4<T> : IEquatable<Array4<T>>
    {
        public T X, Y, Z, W;

        public Array4(T x, T y, T z, T w) => (X, Y, Z, W) = (x, y, z, w);

        public readonly int Length => 4;

        public readonly T this[int index] => index switch { 0 => X, 1 => Y, 2 => Z, 3 => W, _ => throw new ArgumentOutOfRangeException(nameof(index)) };

        public static implicit operator Array4<T>((T X, T Y, T Z, T W) parts) => new(parts.X, parts.Y, parts.Z, parts.W);

        public static bool operator ==(Array4<T> a, Array4<T> b) => a.Equals(b);

        public static bool operator !=(Array4<T> a, Array4<T> b) => !a.Equals(b);

        public readonly void Deconstruct(out T x, out T y, out T z, out T w) => (x, y, z, w) = (X, Y, Z, W);

        public readonly bool Equals(Array4<T> other) => (X, Y, Z, W).Equals((other.X, other.Y, other.Z, other.W));

        public override readonly bool Equals(object? obj) => obj is Array4<T> other && Equals(other);

        public override readonly int GetHashCode() => (X, Y, Z, W).GetHashCode();

        public override readonly string ToString() => (X, Y, Z, W).ToString();
    }

    /// <summary>Holds an option where null means something else: within another option, or as a map's key.</summary>
    public struct Some<T> : IEquatable<Some<T>>
    {
        public T Value;

        public Some(T value) => Value = value;

        public static bool operator ==(Some<T> a, Some<T> b) => a.Equals(b);

        public static bool operator !=(Some<T> a, Some<T> b) => !a.Equals(b);

        public readonly bool Equals(Some<T> other) => EqualityComparer<T>.Default.Equals(Value, other.Value);

        public override readonly bool Equals(object? obj) => obj is Some<T> other && Equals(other);

        public override readonly int GetHashCode() => Value is null ? 0 : EqualityComparer<T>.Default.GetHashCode(Value);
    }
}
