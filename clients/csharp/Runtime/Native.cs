#nullable enable
using System;
using System.Runtime.InteropServices;

namespace Pack
{
    /// <summary>The functions of pack.h. The runtime pins each reference for its call.</summary>
    internal static class Native
    {
#if (UNITY_IOS || UNITY_TVOS || UNITY_VISIONOS || UNITY_WEBGL) && !UNITY_EDITOR
        private const string Library = "__Internal";
#else
        private const string Library = "pack_ffi";
#endif
        private const CallingConvention C = CallingConvention.Cdecl;

        [DllImport(Library, CallingConvention = C)]
        internal static extern int pack_result(ref byte result, UIntPtr capacity);
        [DllImport(Library, CallingConvention = C)]
        internal static extern int pack_error_path();
        [DllImport(Library, CallingConvention = C)]
        internal static extern int pack_error_cause();
        [DllImport(Library, CallingConvention = C)]
        internal static extern int pack_free(int handle);
        [DllImport(Library, CallingConvention = C)]
        internal static extern int pack_live_objects();
        [DllImport(Library, CallingConvention = C)]
        internal static extern int pack_schema_new(ref byte file, UIntPtr fileLen);
        [DllImport(Library, CallingConvention = C)]
        internal static extern int pack_encode(int schema, ref byte value, UIntPtr valueLen);
        [DllImport(Library, CallingConvention = C)]
        internal static extern int pack_decode(int schema, ref byte message, UIntPtr messageLen);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int pack_decode_bulk(int schema, ref byte bulk, UIntPtr bulkLen);
        [DllImport(Library, CallingConvention = C)]
        internal static extern int pack_snap(int schema, ref byte value, UIntPtr valueLen);
        [DllImport(Library, CallingConvention = C)]
        internal static extern int pack_encode_delta(int schema, ref byte baseline, UIntPtr baselineLen, ref byte value, UIntPtr valueLen);
        [DllImport(Library, CallingConvention = C)]
        internal static extern int pack_decode_delta(int schema, ref byte baseline, UIntPtr baselineLen, ref byte delta, UIntPtr deltaLen);
        [DllImport(Library, CallingConvention = C)]
        internal static extern int pack_translator_new(int schema, ref byte peer, UIntPtr peerLen);
        [DllImport(Library, CallingConvention = C)]
        internal static extern int pack_translator_decode(int translator, ref byte message, UIntPtr messageLen);
        [DllImport(Library, CallingConvention = C)]
        internal static extern int pack_receiver_new(int schema, ref byte peer, UIntPtr peerLen, ref byte model, UIntPtr modelLen, uint maxEntities, uint maxEntityBytes, ulong connection);
        [DllImport(Library, CallingConvention = C)]
        internal static extern int pack_receiver_read(int receiver, ref byte packet, UIntPtr packetLen);
        [DllImport(Library, CallingConvention = C)]
        internal static extern int pack_receiver_reset(int receiver);
        [DllImport(Library, CallingConvention = C)]
        internal static extern int pack_receiver_ack(int receiver);
        [DllImport(Library, CallingConvention = C)]
        internal static extern int pack_receiver_status(int receiver);
        [DllImport(Library, CallingConvention = C)]
        internal static extern int pack_receiver_updated_at(int receiver, ulong id);
        [DllImport(Library, CallingConvention = C)]
        internal static extern int pack_receiver_rejections(int receiver);
        [DllImport(Library, CallingConvention = C)]
        internal static extern int pack_input_sender_new(int schema, uint redundancy, uint maxInputBytes, ulong connection);
        [DllImport(Library, CallingConvention = C)]
        internal static extern int pack_input_sender_push(int sender, ulong tick, ref byte value, UIntPtr valueLen);
        [DllImport(Library, CallingConvention = C)]
        internal static extern int pack_input_sender_write(int sender, UIntPtr budget);
        [DllImport(Library, CallingConvention = C)]
        internal static extern int pack_input_sender_ack(int sender, ref byte datagram, UIntPtr datagramLen);
        [DllImport(Library, CallingConvention = C)]
        internal static extern int pack_input_sender_reset(int sender);
        [DllImport(Library, CallingConvention = C)]
        internal static extern int pack_timeline_new(int receiver, double ticksASecond, double history, double extrapolation);
        [DllImport(Library, CallingConvention = C)]
        internal static extern int pack_timeline_observe(int timeline, double now);
        [DllImport(Library, CallingConvention = C)]
        internal static extern int pack_timeline_tick_to_draw(int timeline, double now);
        [DllImport(Library, CallingConvention = C)]
        internal static extern int pack_timeline_at(int timeline, ulong id, double tick);
        [DllImport(Library, CallingConvention = C)]
        internal static extern int pack_timeline_entities(int timeline, double tick);
        [DllImport(Library, CallingConvention = C)]
        internal static extern int pack_replay_new(int schema, int eventSchema, ref byte file, UIntPtr fileLen);
        [DllImport(Library, CallingConvention = C)]
        internal static extern int pack_replay_summary(int replay);
        [DllImport(Library, CallingConvention = C)]
        internal static extern int pack_replay_header(int replay, int schema);
        [DllImport(Library, CallingConvention = C)]
        internal static extern int pack_replay_next(int replay);
        [DllImport(Library, CallingConvention = C)]
        internal static extern int pack_replay_seek(int replay, ulong tick);
    }
}
