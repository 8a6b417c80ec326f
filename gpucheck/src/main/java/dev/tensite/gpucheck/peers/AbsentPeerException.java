package dev.tensite.gpucheck.peers;

import java.io.IOException;

/** The host lacks a peer, or its peer breaks down. That says nothing of Tensite, so it fails no part. */
public final class AbsentPeerException extends IOException {
    private static final long serialVersionUID = 1;

    AbsentPeerException(String message) {
        super(message);
    }
}
