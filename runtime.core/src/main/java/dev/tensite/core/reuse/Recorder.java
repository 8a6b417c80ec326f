package dev.tensite.core.reuse;

import java.util.Optional;

/** A back end's part in recording. Keys name segments, and a handle stands for one recording. */
public interface Recorder<K, H> {
    /** Records a segment; empty if that failed. */
    Optional<H> capture(K key);

    /** Makes a recording ready to replay, and returns whether that worked. */
    boolean upload(H handle);

    /** Frees a recording that is not kept, or is kept no longer. */
    void discard(H handle);
}
