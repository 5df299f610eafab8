//! Connects the apps by UDP on the loopback interface. Nothing here concerns pack.

use std::net::{Ipv4Addr, SocketAddr, UdpSocket};
use std::time::UNIX_EPOCH;

use bevy::prelude::*;
use bevy_replicon::prelude::*;
use bevy_replicon_renet::netcode::*;
use bevy_replicon_renet::renet::ConnectionConfig;
use bevy_replicon_renet::{RenetChannelsExt, RenetClient, RenetServer};

/// Makes the app a server on a free port, and returns its address.
pub fn listen(app: &mut App) -> Result<SocketAddr> {
    let socket = UdpSocket::bind((Ipv4Addr::LOCALHOST, 0))?;
    let address = socket.local_addr()?;
    let config = ServerConfig {
        current_time: UNIX_EPOCH.elapsed()?,
        max_clients: 1,
        protocol_id: 0,
        public_addresses: vec![address],
        authentication: ServerAuthentication::Unsecure,
    };
    let server = RenetServer::new(channels(app));
    app.insert_resource(server).insert_resource(NetcodeServerTransport::new(config, socket)?);
    Ok(address)
}

/// Makes the app a client.
pub fn connect(app: &mut App, server_addr: SocketAddr) -> Result {
    let transport = NetcodeClientTransport::new(
        UNIX_EPOCH.elapsed()?,
        ClientAuthentication::Unsecure {
            client_id: 1,
            protocol_id: 0,
            server_addr,
            user_data: None,
        },
        UdpSocket::bind((Ipv4Addr::LOCALHOST, 0))?,
    )?;
    let client = RenetClient::new(channels(app));
    app.insert_resource(client).insert_resource(transport);
    Ok(())
}

fn channels(app: &App) -> ConnectionConfig {
    let channels = app.world().resource::<RepliconChannels>();
    ConnectionConfig {
        server_channels_config: channels.server_configs(),
        client_channels_config: channels.client_configs(),
        ..default()
    }
}
