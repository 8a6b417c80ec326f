package dev.tensite.cuda.run;

import dev.tensite.site.CallContext;
import dev.tensite.site.Evidence;

/** Counts what passes between the host and the device for one call. */
final class Traffic {
    private long uploaded;
    private long downloaded;
    private long synchronisations;

    void uploaded(long bytes) {
        uploaded += bytes;
    }

    void downloaded(long bytes) {
        downloaded += bytes;
    }

    void synchronised() {
        synchronisations++;
    }

    void reportTo(CallContext call) {
        call.moved(uploaded, downloaded);
        for (long i = 0; i < synchronisations; i++) {
            call.synchronised();
        }
    }

    /** Adds this call, as one run, to earlier ones. */
    Evidence addTo(Evidence earlier) {
        return Evidence.of(
                earlier.runs() + 1,
                earlier.uploadedBytes() + uploaded,
                earlier.downloadedBytes() + downloaded,
                earlier.synchronisations() + synchronisations);
    }
}
