package dev.tensite.server.status;

import dev.tensite.Health;
import dev.tensite.SiteStatus;
import dev.tensite.TensorRuntime;
import dev.tensite.server.models.Catalog;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Decides whether a load balancer should send requests here. One broken model among sound ones is no reason not to. */
public final class Readiness {
    private static final String AUTO = "auto";

    /** Where a server is in its life. */
    public enum Phase {
        LOADING,
        SERVING,
        DRAINING
    }

    private final TensorRuntime runtime;
    private final String modelSite;
    private final Set<String> required;
    private final CountDownLatch loaded = new CountDownLatch(1);
    private volatile boolean draining;

    /** Creates the readiness of a server whose models run on {@code modelSite}, which is required like the others. */
    public Readiness(TensorRuntime runtime, String modelSite, List<String> requiredSites) {
        this.runtime = runtime;
        this.modelSite = modelSite;
        this.required = new LinkedHashSet<>(requiredSites);
        if (!modelSite.equals(AUTO)) {
            required.add(modelSite);
        }
    }

    public void markLoaded() {
        loaded.countDown();
    }

    public void markDraining() {
        draining = true;
    }

    public Phase phase() {
        if (draining) {
            return Phase.DRAINING;
        }
        return loaded.getCount() > 0 ? Phase.LOADING : Phase.SERVING;
    }

    /** Waits for the models that were there at the start, and returns whether they have all been tried. */
    public boolean awaitLoaded(Duration patience) throws InterruptedException {
        return loaded.await(patience.toNanos(), TimeUnit.NANOSECONDS);
    }

    boolean requires(String site) {
        return required.contains(site);
    }

    /** Why the server is not ready; empty if it is. */
    public List<String> obstacles(Catalog catalog) {
        List<String> obstacles = new ArrayList<>();
        switch (phase()) {
            case LOADING -> obstacles.add("the models are loading");
            case DRAINING -> obstacles.add("the server is shutting down");
            case SERVING -> {
                if (catalog.serving().isEmpty() && !catalog.models().isEmpty()) {
                    obstacles.add("none of the models has loaded");
                }
            }
        }
        required.forEach(site -> outage(site).ifPresent(obstacles::add));
        return obstacles;
    }

    /** Why no model can run, if the site that they are tied to is out. */
    public Optional<String> modelObstacle() {
        return modelSite.equals(AUTO) ? Optional.empty() : outage(modelSite);
    }

    private Optional<String> outage(String name) {
        Health health = runtime.sites().stream()
                .filter(site -> site.name().equals(name))
                .map(SiteStatus::health)
                .findAny()
                .orElse(Health.absent("no site of that name is installed"));
        return health.isReady() ? Optional.empty() : Optional.of("the required site \"" + name + "\" is " + health);
    }
}
