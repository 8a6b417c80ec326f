package dev.tensite.core.install;

import dev.tensite.BadRequestException;
import dev.tensite.CancelledException;
import dev.tensite.admin.Installation;
import dev.tensite.admin.RefusedException;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.ClosedWatchServiceException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardWatchEventKinds;
import java.nio.file.WatchEvent;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Follows the jars in a folder through the installer. It sleeps until the file system reports a change. A jar that is
 * still being written fails the installer's first check, and is tried again when it next changes.
 */
final class DeployFolder implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(DeployFolder.class);

    /** Long enough that deleting a jar and writing it again counts as overwriting it. */
    private static final Duration QUIET = Duration.ofMillis(500);

    private static final Duration LONGEST_DELAY = Duration.ofSeconds(10);
    private static final Duration LOOK_FOR_FOLDER = Duration.ofSeconds(2);
    private static final Duration CLOSING_PATIENCE = Duration.ofSeconds(5);

    /** Tells cheaply whether a file may have changed. */
    private record Stamp(
            long size, FileTime modified, @Nullable Object key) {}

    /** What a file last installed. */
    private record Deployed(String digest, String bundle, long bundleId) {}

    private final Path folder;
    private final BundleInstaller installer;
    private final WatchService changes;
    private final Thread thread = Supervisor.thread("tensite-deploy", this::follow);
    private final Map<Path, Stamp> tried = new HashMap<>();
    private final Map<Path, Deployed> deployed = new HashMap<>();
    private final Map<Path, String> refusals = new HashMap<>();
    private WatchKey registration;

    DeployFolder(Path folder, BundleInstaller installer) {
        if (!Files.isDirectory(folder)) {
            throw new BadRequestException("the deploy folder " + folder + " is no folder; create it first");
        }
        this.folder = folder;
        this.installer = installer;
        try {
            changes = folder.getFileSystem().newWatchService();
        } catch (IOException failure) {
            throw unwatchable(failure);
        }
        try {
            registration = register();
        } catch (IOException failure) {
            close();
            throw unwatchable(failure);
        }
    }

    private BadRequestException unwatchable(IOException failure) {
        return new BadRequestException("cannot watch the deploy folder " + folder + ": " + failure, failure);
    }

    private WatchKey register() throws IOException {
        return folder.register(
                changes,
                StandardWatchEventKinds.ENTRY_CREATE,
                StandardWatchEventKinds.ENTRY_MODIFY,
                StandardWatchEventKinds.ENTRY_DELETE);
    }

    /** Tries the jars that are there, and then follows changes in the background. */
    void start() {
        scan();
        thread.start();
    }

    private void follow() {
        try {
            while (true) {
                awaitChange();
                scan();
            }
        } catch (InterruptedException | ClosedWatchServiceException | CancelledException _) {
            LOG.debug("The deploy folder is no longer watched");
        }
    }

    private void awaitChange() throws InterruptedException {
        WatchKey key = changes.take();
        long start = System.nanoTime();
        while (key != null) {
            for (WatchEvent<?> event : key.pollEvents()) {
                // Two writes within the clock's resolution leave the same stamp.
                if (event.context() instanceof Path name) {
                    tried.remove(folder.resolve(name));
                }
            }
            key.reset();
            boolean overdue = System.nanoTime() - start > LONGEST_DELAY.toNanos();
            key = overdue ? null : changes.poll(QUIET.toNanos(), TimeUnit.NANOSECONDS);
        }
        while (!registration.isValid()) {
            try {
                registration = register();
            } catch (IOException _) {
                report(folder, "the deploy folder " + folder + " is gone; nothing changes until it is back");
                Thread.sleep(LOOK_FOR_FOLDER);
            }
        }
    }

    private void scan() {
        Map<Path, Stamp> present;
        try {
            present = jars();
        } catch (IOException | UncheckedIOException failure) {
            report(folder, "cannot list the deploy folder " + folder + ": " + failure);
            return;
        }
        tried.keySet().retainAll(present.keySet());
        refusals.keySet().retainAll(present.keySet());
        // Arrivals come first, so that renaming a jar does not take its site away for a moment.
        installChanged(present);
        for (Path gone : List.copyOf(deployed.keySet())) {
            if (!present.containsKey(gone)) {
                withdraw(gone, Objects.requireNonNull(deployed.remove(gone)));
            }
        }
    }

    private void installChanged(Map<Path, Stamp> present) {
        List<Path> pending = new ArrayList<>();
        present.forEach((jar, stamp) -> {
            if (!stamp.equals(tried.put(jar, stamp))) {
                pending.add(jar);
            }
        });
        while (!pending.isEmpty()) {
            boolean anyLibrary = false;
            for (Path jar : pending) {
                anyLibrary |=
                        install(jar).filter(done -> done.sites().isEmpty()).isPresent();
            }
            // A jar may have been refused for want of a library that came after it.
            pending.clear();
            if (anyLibrary) {
                present.keySet().stream().filter(refusals::containsKey).forEach(pending::add);
            }
        }
    }

    /** Empty if the jar was refused, or if its content is what it last installed. */
    private Optional<Installation> install(Path jar) {
        try {
            String digest = digestOf(jar);
            Deployed before = deployed.get(jar);
            if (before != null && before.digest().equals(digest)) {
                refusals.remove(jar);
                return Optional.empty();
            }
            Candidate installed = installer.deploy(jar);
            refusals.remove(jar);
            String bundle = installed.findings().bundle();
            deployed.put(jar, new Deployed(digest, bundle, installed.bundle().getBundleId()));
            if (before != null && !before.bundle().equals(bundle)) {
                withdraw(jar, before);
            }
            return Optional.of(installed.findings());
        } catch (CancelledException closing) {
            throw closing;
        } catch (IOException | RuntimeException failure) {
            report(jar, failure instanceof RefusedException ? failure.getMessage() : jar + ": " + failure);
            return Optional.empty();
        }
    }

    /** Another jar of the same bundle that is still in the folder takes over. */
    private void withdraw(Path jar, Deployed gone) {
        try {
            Optional<Path> other = deployed.entrySet().stream()
                    .filter(entry -> entry.getValue().bundle().equals(gone.bundle()) && Files.exists(entry.getKey()))
                    .max(Comparator.comparingLong(entry -> entry.getValue().bundleId()))
                    .map(Map.Entry::getKey);
            if (other.isPresent() && installer.isInstalled(gone.bundleId())) {
                deployed.remove(other.get());
                Optional<Installation> _ = install(other.get());
            }
            installer.withdraw(jar, gone.bundleId());
        } catch (CancelledException closing) {
            throw closing;
        } catch (RuntimeException failure) {
            report(jar, failure.getMessage());
        }
    }

    /** Logs a problem once, however often a slow copy repeats it. */
    private void report(Path file, @Nullable String problem) {
        String line = String.valueOf(problem).replaceAll("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]", "?");
        if (!line.equals(refusals.put(file, line))) {
            LOG.warn("Deploy folder: {}", line);
        }
    }

    /** In the order of their names. */
    private Map<Path, Stamp> jars() throws IOException {
        Map<Path, Stamp> jars = new TreeMap<>();
        try (Stream<Path> files = Files.list(folder)) {
            for (Path file : files.filter(DeployFolder::isJar).toList()) {
                BasicFileAttributes facts = Files.readAttributes(file, BasicFileAttributes.class);
                jars.put(file, new Stamp(facts.size(), facts.lastModifiedTime(), facts.fileKey()));
            }
        }
        return jars;
    }

    private static boolean isJar(Path file) {
        String name = String.valueOf(file.getFileName());
        return name.endsWith(".jar") && !name.startsWith(".") && Files.isRegularFile(file);
    }

    private static String digestOf(Path jar) throws IOException {
        try (DigestInputStream content =
                new DigestInputStream(Files.newInputStream(jar), MessageDigest.getInstance("SHA-256"))) {
            content.transferTo(OutputStream.nullOutputStream());
            return HexFormat.of().formatHex(content.getMessageDigest().digest());
        } catch (NoSuchAlgorithmException impossible) {
            throw new IllegalStateException("every JDK has SHA-256", impossible);
        }
    }

    /** Stops following, and cancels an installation that is under way. What was installed stays. */
    @Override
    public void close() {
        try {
            changes.close();
        } catch (IOException failure) {
            LOG.debug("The deploy folder's watch did not close", failure);
        }
        if (thread.isAlive()) {
            thread.interrupt();
            boolean _ = Supervisor.join(thread, CLOSING_PATIENCE);
        }
    }
}
