package dev.tensite.core.reuse;

/** The capability of a site that records its work and replays it. */
public interface Replaying {
    Recordings.Tally recordings();

    /** See {@link Recordings#seal}. */
    void seal();
}
