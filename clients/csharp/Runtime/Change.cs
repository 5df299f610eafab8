#nullable enable

namespace Pack
{
    /// <summary>What a packet did to an entity. All from <see cref="Died"/> on are despawns.</summary>
    public enum ChangeKind
    {
        /// <summary>It was spawned or shown.</summary>
        Spawned,
        /// <summary>Its value differs from the one before.</summary>
        Changed,
        /// <summary>It is no longer in the server's frames.</summary>
        Died,
        /// <summary>The server hid it from this client.</summary>
        Hidden,
        /// <summary>The connection started over.</summary>
        Reset,
        /// <summary>It took a value that this version of the type can't hold.</summary>
        Incompatible,
        /// <summary>The server did not say why it left.</summary>
        Left,
    }

    /// <summary>One entity's change.</summary>
    public readonly struct Change<T>
    {
        internal Change(ChangeKind kind, ulong id, T value) => (Kind, Id, Value) = (kind, id, value);

        /// <summary>What happened.</summary>
        public ChangeKind Kind { get; }

        /// <summary>The entity.</summary>
        public ulong Id { get; }

        /// <summary>Its new value, or its last for a despawn.</summary>
        public T Value { get; }

        /// <summary>Whether it has left.</summary>
        public bool IsDespawn => Kind >= ChangeKind.Died;
    }
}
