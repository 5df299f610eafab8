#nullable enable
using System;

namespace Pack
{
    /// <summary>The kind of an error.</summary>
    public enum ErrorCode
    {
        /// <summary>The object has been disposed of.</summary>
        Handle = -1,
        /// <summary>A number is outside what the call takes.</summary>
        Argument = -2,
        /// <summary>The buffer is too short.</summary>
        ShortBuffer = -3,
        /// <summary>The bytes are no schema.</summary>
        Schema = -4,
        /// <summary>A value can't be encoded, or bytes stand for no value.</summary>
        Invalid = -5,
        /// <summary>The input ends before its value does.</summary>
        Truncated = -6,
        /// <summary>The input goes on after its value.</summary>
        Trailing = -7,
        /// <summary>The unused bits of the last byte are not zero.</summary>
        Padding = -8,
        /// <summary>The input is over a limit on size or depth.</summary>
        Limit = -9,
        /// <summary>The packet is cut, damaged or from across a restart. Treat it as lost.</summary>
        Unrecognized = -10,
        /// <summary>The sender has another type or model.</summary>
        Mismatch = -11,
        /// <summary>Another version of the type, or this value of it, can't be translated.</summary>
        Incompatible = -12,
        /// <summary>The file is no replay, or a part of it is damaged.</summary>
        File = -13,
        /// <summary>pack has a fault. Dispose of the object.</summary>
        Panic = -14,
    }

    /// <summary>All that pack throws. The object that threw it is as it was, and can still be used.</summary>
    public sealed class PackException : Exception
    {
        internal PackException(ErrorCode code, string path, string cause)
            : base(path.Length == 0 ? cause : $"`{path}`: {cause}") => (Code, Path, Cause) = (code, path, cause);

        /// <summary>Its kind.</summary>
        public ErrorCode Code { get; }

        /// <summary>The field by its Rust names, such as <c>players[3].max_speed</c>; empty for a value as a whole.</summary>
        public string Path { get; }

        /// <summary>What went wrong.</summary>
        public string Cause { get; }
    }
}
