package dev.tensite.launcher;

import dev.tensite.BadRequestException;
import dev.tensite.CancelledException;
import dev.tensite.TensorRuntime;
import dev.tensite.admin.Installer;
import dev.tensite.admin.RefusedException;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.jar.JarFile;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;
import org.osgi.framework.wiring.BundleRevision;

/**
 * Adds the jars that a runtime is started with, and refuses one that is damaged or does not start. Unlike the installer
 * it takes any kind of bundle and does not hold a site to the table, which would add seconds to every start.
 */
final class GivenBundles {
    private final BundleContext context;
    private final TensorRuntime runtime;

    GivenBundles(BundleContext context, TensorRuntime runtime) {
        this.context = context;
        this.runtime = runtime;
    }

    /** Installs all the jars and then starts them, so that they may need each other in any order. */
    void add(List<Path> jars) {
        Map<Path, Optional<Bundle>> installed = new LinkedHashMap<>();
        jars.forEach(jar -> installed.put(jar, install(jar)));
        installed.forEach((jar, bundle) -> bundle.ifPresentOrElse(it -> start(jar, it), () -> swapIn(jar)));
    }

    /** Empty if a bundle of that name and version is there already. */
    private Optional<Bundle> install(Path jar) {
        if (!Files.isRegularFile(jar)) {
            throw new BadRequestException("bundle " + jar + " is not a file");
        }
        try (InputStream content = Files.newInputStream(jar)) {
            requireWhole(jar);
            Bundle bundle = context.installBundle(jar.toRealPath().toUri().toString(), content);
            if (bundle.getSymbolicName() == null) {
                throw new BadRequestException(jar + " is no OSGi bundle: its manifest has no Bundle-SymbolicName");
            }
            return Optional.of(bundle);
        } catch (ZipException | EOFException damage) {
            throw new BadRequestException(
                    "cannot install bundle " + jar + ": it is truncated, damaged or no jar (" + damage.getMessage()
                            + ")",
                    damage);
        } catch (BundleException | IOException failure) {
            if (failure instanceof BundleException refusal
                    && refusal.getType() == BundleException.DUPLICATE_BUNDLE_ERROR) {
                return Optional.empty();
            }
            throw new BadRequestException("cannot install bundle " + jar + ": " + Causes.describe(failure), failure);
        }
    }

    /** Neither Felix nor the JDK compares checksums, so a damaged class would fail only when it is first needed. */
    private static void requireWhole(Path jar) throws IOException {
        try (ZipFile zip = new ZipFile(jar.toFile())) {
            if (zip.stream().noneMatch(entry -> entry.getName().equalsIgnoreCase(JarFile.MANIFEST_NAME))) {
                throw new BadRequestException(jar + " is no OSGi bundle: it has no manifest");
            }
            for (ZipEntry entry : Collections.list(zip.entries())) {
                try (CheckedInputStream content = new CheckedInputStream(zip.getInputStream(entry), new CRC32())) {
                    content.transferTo(OutputStream.nullOutputStream());
                    if (content.getChecksum().getValue() != entry.getCrc()) {
                        throw new ZipException(entry.getName() + " has a wrong checksum");
                    }
                }
            }
        }
    }

    /** Only the installer can put a rebuilt bundle in the place of a running one. */
    private void swapIn(Path jar) {
        try {
            runtime.service(Installer.class).install(jar);
        } catch (RefusedException refusal) {
            throw new BadRequestException(String.valueOf(refusal.getMessage()), refusal);
        }
    }

    static boolean isFragment(Bundle bundle) {
        return (bundle.adapt(BundleRevision.class).getTypes() & BundleRevision.TYPE_FRAGMENT) != 0;
    }

    private void start(Path jar, Bundle bundle) {
        if (isFragment(bundle)) {
            return;
        }
        long seconds = Long.parseLong(Objects.requireNonNull(runtime.settings().get("install_timeout_s"))
                .strip());
        FutureTask<List<String>> activation = new FutureTask<>(() -> {
            bundle.start();
            return ComponentFailures.in(context, bundle);
        });
        Thread.ofPlatform().daemon().name("tensite-start").start(activation);
        String refusal = "cannot start bundle " + jar + ": ";
        try {
            List<String> failures = activation.get(seconds, TimeUnit.SECONDS);
            if (!failures.isEmpty()) {
                throw new BadRequestException(refusal + String.join("; ", failures));
            }
        } catch (ExecutionException wrapped) {
            Throwable cause = Objects.requireNonNullElse(wrapped.getCause(), wrapped);
            throw new BadRequestException(refusal + Causes.describe(cause), cause);
        } catch (TimeoutException _) {
            throw new BadRequestException(refusal + "activation did not end within " + seconds
                    + " s; if it is only slow, raise install_timeout_s");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancelledException(refusal + "interrupted", e);
        } finally {
            activation.cancel(true);
        }
    }
}
