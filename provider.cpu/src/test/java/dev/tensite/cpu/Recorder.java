package dev.tensite.cpu;

import dev.tensite.program.Node;
import dev.tensite.site.CallContext;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A context that keeps what a site reports. */
class Recorder implements CallContext {
    final List<String> kernels = new ArrayList<>();
    final List<String> misses = new ArrayList<>();

    @Override
    public void checkpoint() {}

    @Override
    public Optional<Duration> remaining() {
        return Optional.empty();
    }

    @Override
    public boolean isObserved() {
        return true;
    }

    @Override
    public void kernel(Node node, String kernel, long nanos) {
        kernels.add(kernel);
    }

    @Override
    public void miss(Node node, String fallback) {
        misses.add(node.operation().id());
    }

    @Override
    public void moved(long uploaded, long downloaded) {}

    @Override
    public void synchronised() {}
}
