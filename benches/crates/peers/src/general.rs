//! The other peers that can send any derived type.

use contest::contender::{Codec, Packet};

#[cfg(feature = "more-peers")]
pub use more::{Bincode, Rkyv};

#[derive(Default)]
pub struct Wincode(Packet);

impl<T> Codec<T> for Wincode
where
    T: wincode::SchemaWrite<wincode::config::DefaultConfig, Src = T>,
    T: for<'a> wincode::SchemaRead<'a, wincode::config::DefaultConfig, Dst = T>,
{
    #[inline(always)]
    fn encode(&mut self, value: &T) -> Option<&[u8]> {
        let mut rest = &mut self.0.0[..];
        wincode::serialize_into(&mut rest, value).ok()?;
        let unused = rest.len();
        Some(&self.0.0[..self.0.0.len() - unused])
    }

    #[inline(always)]
    fn decode(&mut self, bytes: &[u8], target: &mut T) -> Option<()> {
        *target = wincode::deserialize(bytes).ok()?;
        Some(())
    }
}

#[cfg(feature = "more-peers")]
mod more {
    use rkyv::api::low::{LowSerializer, LowValidator};
    use rkyv::bytecheck::CheckBytes;
    use rkyv::de::Unpool;
    use rkyv::rancor::{Failure, Strategy};
    use rkyv::ser::allocator::{Arena, ArenaHandle};
    use rkyv::util::AlignedVec;

    use super::{Codec, Packet};

    #[derive(Default)]
    pub struct Bincode(Packet);

    impl<T: bincode::Encode + bincode::Decode<()>> Codec<T> for Bincode {
        #[inline(always)]
        fn encode(&mut self, value: &T) -> Option<&[u8]> {
            let config = bincode::config::standard();
            let len = bincode::encode_into_slice(value, &mut self.0.0, config).ok()?;
            Some(&self.0.0[..len])
        }

        #[inline(always)]
        fn decode(&mut self, bytes: &[u8], target: &mut T) -> Option<()> {
            (*target, _) = bincode::decode_from_slice(bytes, bincode::config::standard()).ok()?;
            Some(())
        }
    }

    type Serializer<'a> = LowSerializer<&'a mut AlignedVec, ArenaHandle<'a>, Failure>;

    #[derive(Default)]
    pub struct Rkyv(AlignedVec, Arena);

    impl Rkyv {
        #[inline(always)]
        pub fn archive(
            &mut self,
            value: &impl for<'a> rkyv::Serialize<Serializer<'a>>,
        ) -> Option<&[u8]> {
            self.0.clear();
            rkyv::api::low::to_bytes_in_with_alloc(value, &mut self.0, self.1.acquire()).ok()?;
            Some(&self.0)
        }
    }

    impl<T: for<'a> rkyv::Serialize<Serializer<'a>>> Codec<T> for Rkyv
    where
        T: rkyv::Archive,
        T::Archived: for<'a> CheckBytes<LowValidator<'a, Failure>>,
        T::Archived: rkyv::Deserialize<T, Strategy<Unpool, Failure>>,
    {
        #[inline(always)]
        fn encode(&mut self, value: &T) -> Option<&[u8]> {
            self.archive(value)
        }

        #[inline(always)]
        fn decode(&mut self, bytes: &[u8], target: &mut T) -> Option<()> {
            *target = rkyv::api::low::from_bytes(bytes).ok()?;
            Some(())
        }
    }
}
