#nullable enable

namespace Pack
{
    /// <summary>The numbers are as in Rust's <c>ReplicationOptions</c>, and 0 stands for the default.</summary>
    public sealed class ReceiverOptions
    {
        /// <summary>The server's schema, if it may have another version of the type.</summary>
        public byte[]? Peer { get; set; }

        /// <summary>The server's trained <c>Model</c>, encoded.</summary>
        public byte[]? Model { get; set; }

        /// <summary>The most entities that the server may send.</summary>
        public uint MaxEntities { get; set; }

        /// <summary>The greatest encoded size of one.</summary>
        public uint MaxEntityBytes { get; set; }

        /// <summary>The session's id, which the server must share.</summary>
        public ulong Connection { get; set; }

        /// <summary>
        /// Updates an entity's classes and arrays in place, here and in its timelines, so that they allocate nothing.
        /// A value that you keep then changes with them. Structs of numbers never allocate.
        /// </summary>
        public bool ReuseObjects { get; set; }
    }
}
