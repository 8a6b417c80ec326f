package dev.tensite.emulator;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The counts and the record of misuse that tests read. */
final class Ledger {
    private static final int MAX_VIOLATIONS = 1000;

    long launches;
    long kernels;
    long graphLaunches;
    long synchronisations;
    long allocations;
    long bytesUploaded;
    long bytesDownloaded;
    long moduleLoads;
    long captures;

    final Map<String, Long> calls = new HashMap<>();
    final List<String> violations = new ArrayList<>();

    Counters counters() {
        return new Counters(
                launches,
                kernels,
                graphLaunches,
                synchronisations,
                allocations,
                bytesUploaded,
                bytesDownloaded,
                moduleLoads,
                captures);
    }

    void violation(String description) {
        if (violations.size() < MAX_VIOLATIONS) {
            violations.add(description);
        }
    }
}
