#nullable enable
using System;

namespace Pack
{
    /// <summary>An object in the native library. Dispose of it; the garbage collector does so only late. Use it from one thread at a time.</summary>
    public abstract class NativeObject : IDisposable
    {
        private readonly int handle;
        private bool isFreed;

        private protected NativeObject(int status) => handle = Engine.Check(status);

        /// <summary>Frees one that was forgotten.</summary>
        ~NativeObject() => Free();

        internal int Handle => handle;

        /// <summary>Frees it. A call that needs it then throws.</summary>
        public void Dispose()
        {
            Free();
            GC.SuppressFinalize(this);
        }

        /// <summary>Passes on a call's status, and keeps the finalizer from running during that call.</summary>
        private protected int Kept(int status)
        {
            GC.KeepAlive(this);
            return status;
        }

        private void Free()
        {
            if (!isFreed && handle > 0) _ = Native.pack_free(handle);
            isFreed = true;
        }
    }
}
