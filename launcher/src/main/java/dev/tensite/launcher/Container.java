package dev.tensite.launcher;

import dev.tensite.TensiteException;
import dev.tensite.TensorRuntime;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ThreadFactory;
import org.apache.felix.framework.Felix;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;
import org.osgi.framework.Constants;
import org.osgi.framework.FrameworkEvent;
import org.osgi.framework.ServiceReference;
import org.osgi.framework.launch.Framework;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One embedded framework, from its private storage folder to its stop. */
final class Container implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Container.class);
    private static final Duration STOP_GRACE = Duration.ofSeconds(3);
    private static final Duration STOP_TIMEOUT = Duration.ofSeconds(30);

    enum Purpose {
        LIBRARY,
        COMMAND_LINE
    }

    private final Purpose purpose;
    private final Storage storage;
    private final Framework framework;
    private volatile boolean closed;

    Container(Path parentFolder, Purpose purpose) {
        this.purpose = purpose;
        Map<String, String> properties = properties(purpose);
        this.storage = Storage.createIn(parentFolder);
        properties.put(Constants.FRAMEWORK_STORAGE, storage.folder().toString());
        this.framework = new Felix(properties);
        if (purpose == Purpose.LIBRARY) {
            storage.removeAtExit();
        }
    }

    static Path defaultStorage() {
        return Path.of(System.getProperty("java.io.tmpdir"));
    }

    private static Map<String, String> properties(Purpose purpose) {
        Map<String, String> properties = new HashMap<>();
        properties.put(Constants.FRAMEWORK_SYSTEMPACKAGES_EXTRA, NestedBundles.sharedPackages());
        // A JVM has one URL handler factory, and it is the application's.
        properties.put("felix.service.urlhandlers", "false");
        // Bundles must not find the application's copy of a library by accident.
        properties.put("felix.bootdelegation.implicit", "false");
        // Felix's HTTP service would otherwise open port 8080 on every interface as soon as its bundle starts.
        properties.put("org.apache.felix.http.require.config", "true");
        // Both make a start quicker: a dozen bundles do not repay a pool of threads, and the usual buffer is 4 kB.
        properties.put("felix.resolver.parallelism", "1");
        properties.put("felix.cache.bufsize", "65536");
        // Felix would print to standard output. Its errors reach us as exceptions and events.
        properties.put("felix.log.level", "0");
        // Declarative Services prints stack traces, which the command line shows only on request.
        properties.put("ds.log.enabled", Boolean.toString(purpose == Purpose.LIBRARY || LOG.isDebugEnabled()));
        // Stopping a bundle would otherwise wait a minute for a component whose activation hangs.
        properties.put("ds.stop.timeout.milliseconds", Long.toString(STOP_GRACE.toMillis()));
        return properties;
    }

    /** Starts the framework and the nested bundles. */
    synchronized void start() {
        if (closed) {
            throw new TensiteException("the runtime was closed before it started");
        }
        // The framework's threads inherit from this one. As daemons, they let a JVM end without close().
        ThreadFactory daemons =
                Thread.ofPlatform().daemon().name("tensite-start").factory();
        try {
            CompletableFuture.runAsync(
                            this::boot, task -> daemons.newThread(task).start())
                    .join();
        } catch (CompletionException wrapped) {
            Throwable cause = Objects.requireNonNullElse(wrapped.getCause(), wrapped);
            throw new TensiteException("the runtime did not start: " + Causes.describe(cause), cause);
        }
    }

    private void boot() {
        try {
            framework.start();
            context().addFrameworkListener(Container::log);
            UsageRecords.dropOnUninstall(framework);
            List<String> jars = new ArrayList<>(NestedBundles.base());
            if (purpose == Purpose.COMMAND_LINE) {
                // Last, so that it stops first and a command can finish what it began.
                jars.addAll(NestedBundles.group("commands"));
            }
            startNested(jars);
        } catch (BundleException | IOException failure) {
            throw new CompletionException(failure);
        }
    }

    /** Starts a group of the nested bundles that most runtimes do without, unless it runs already. */
    synchronized void require(String group) {
        try {
            startNested(NestedBundles.group(group));
        } catch (BundleException | IOException failure) {
            throw new TensiteException("the " + group + " did not start: " + Causes.describe(failure), failure);
        }
    }

    private void startNested(List<String> jars) throws BundleException, IOException {
        List<Bundle> bundles = NestedBundles.install(context(), jars);
        for (Bundle bundle : bundles) {
            if (!GivenBundles.isFragment(bundle)) {
                bundle.start();
            }
        }
        for (Bundle bundle : bundles) {
            requireActivated(bundle);
        }
    }

    private static void log(FrameworkEvent event) {
        if (event.getType() == FrameworkEvent.ERROR) {
            LOG.error("bundle {} failed", event.getBundle().getSymbolicName(), event.getThrowable());
        }
    }

    void add(List<Path> jars) {
        if (!jars.isEmpty()) {
            new GivenBundles(context(), service(TensorRuntime.class)).add(jars);
        }
    }

    private void requireActivated(Bundle bundle) throws BundleException {
        List<String> failures = ComponentFailures.in(context(), bundle);
        if (!failures.isEmpty()) {
            throw new BundleException(String.join("; ", failures));
        }
    }

    /** Returns a service that the nested bundles provide. */
    <T> T service(Class<T> type) {
        ServiceReference<T> reference = context().getServiceReference(type);
        T service = reference == null ? null : context().getService(reference);
        if (service == null) {
            List<String> failures = ComponentFailures.in(context(), context().getBundles());
            String cause = failures.isEmpty() ? "no bundle provides " + type.getName() : String.join("; ", failures);
            throw new TensiteException("the runtime did not start: " + cause);
        }
        return service;
    }

    BundleContext context() {
        return framework.getBundleContext();
    }

    boolean isClosed() {
        return closed;
    }

    @Override
    public synchronized void close() {
        if (closed) {
            return;
        }
        closed = true;
        // An interrupted caller still wants everything stopped.
        boolean interrupted = Thread.interrupted();
        try {
            framework.stop();
            if (!stopsWithin(STOP_GRACE) && !stopAroundHungActivator() && !stopsWithin(STOP_TIMEOUT)) {
                LOG.warn("a bundle has not stopped after {} s; closing without it", STOP_TIMEOUT.toSeconds());
            }
        } catch (BundleException failure) {
            LOG.warn("the framework did not stop cleanly", failure);
        } catch (InterruptedException _) {
            interrupted = true;
        } finally {
            storage.remove();
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private boolean stopsWithin(Duration patience) throws InterruptedException {
        return framework.waitForStop(patience.toMillis()).getType() != FrameworkEvent.WAIT_TIMEDOUT;
    }

    /** Felix waits without end for an activator that hangs. If one does, this stops the other bundles in its stead. */
    private boolean stopAroundHungActivator() throws BundleException {
        try {
            BundleContext context = framework.getBundleContext();
            List<Bundle> bundles = context == null ? List.of() : List.of(context.getBundles());
            if (bundles.stream().noneMatch(bundle -> bundle.getState() == Bundle.STARTING)) {
                return false;
            }
            LOG.warn("a bundle is still starting; closing without it");
            for (Bundle bundle : bundles.reversed()) {
                if (bundle.getState() == Bundle.ACTIVE) {
                    bundle.stop(Bundle.STOP_TRANSIENT);
                }
            }
            return true;
        } catch (IllegalStateException _) {
            // The framework got on by itself.
            return false;
        }
    }
}
