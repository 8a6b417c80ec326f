package dev.tensite.core.install;

import dev.tensite.admin.Installation;
import dev.tensite.core.sites.Generation;
import java.util.List;
import org.osgi.framework.Bundle;

/** A bundle that has passed its checks, and the staged generations of its sites. */
record Candidate(Bundle bundle, List<Generation> generations, Installation findings) {
    boolean isCalled(String name) {
        return findings.bundle().equals(name) || hasSite(name);
    }

    boolean hasSite(String name) {
        return generations.stream().anyMatch(generation -> generation.name().equals(name));
    }
}
