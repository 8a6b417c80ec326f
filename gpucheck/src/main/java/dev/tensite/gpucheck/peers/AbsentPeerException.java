package dev.tensite.gpucheck.peers;

/** The host lacks a peer, which fails no part. */
public final class AbsentPeerException extends Exception {
    private static final long serialVersionUID = 1;

    AbsentPeerException(String message) {
        super(message);
    }
}
