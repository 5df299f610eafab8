#nullable enable
using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Pack
{
    /// <summary>The way of bytes into and out of the native library.</summary>
    public static class Engine
    {
        [ThreadStatic] private static Reader? reader;

        /// <summary>The number of native objects, each used type included. If it keeps rising, some are not disposed of.</summary>
        public static int LiveObjects => Native.pack_live_objects();

        internal static ref byte Start(this ReadOnlySpan<byte> bytes) => ref MemoryMarshal.GetReference(bytes);

        internal static UIntPtr Len(this ReadOnlySpan<byte> bytes) => (UIntPtr)bytes.Length;

        /// <summary>Returns a call's status, or throws its error.</summary>
        internal static int Check(int status)
        {
            if (status >= 0) return status;
            var path = Encoding.UTF8.GetString(ToArray(Native.pack_error_path()));
            throw new PackException((ErrorCode)status, path, Encoding.UTF8.GetString(ToArray(Native.pack_error_cause())));
        }

        /// <summary>Copies a call's result, and returns its length.</summary>
        internal static int CopyTo(int status, Span<byte> buffer)
        {
            Check(status);
            return Check(Native.pack_result(ref MemoryMarshal.GetReference(buffer), (UIntPtr)buffer.Length));
        }

        internal static byte[] ToArray(int status)
        {
            var bytes = new byte[Check(status)];
            CopyTo(status, bytes);
            return bytes;
        }

        /// <summary>A call's result, which is good until this thread's next.</summary>
        internal static Reader Result(int status)
        {
            reader ??= new Reader();
            CopyTo(status, reader.Refill(Check(status)));
            return reader;
        }
    }
}
