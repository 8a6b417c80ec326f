package dev.tensite.auto.profile;

import dev.tensite.core.sites.ProfileFolder;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The newest stored profile of each site. The folder is first read when a device makes that worthwhile. */
public final class Profiles implements ProfileFolder {
    private final Consumer<String> warnings;
    private String directory = "";
    private Set<String> reported = Set.of();
    private volatile @Nullable Map<String, Profile> newest;

    public Profiles(Consumer<String> warnings) {
        this.warnings = warnings;
    }

    /** Uses another folder; an empty path means the platform's cache. */
    public synchronized void moveTo(String folder) {
        if (!folder.equals(directory)) {
            directory = folder;
            newest = null;
        }
    }

    public Optional<Profile> of(String site) {
        Map<String, Profile> known = newest;
        return Optional.ofNullable((known != null ? known : reread()).get(site));
    }

    /** Reads the folder again, since another process may have written to it. */
    public synchronized Map<String, Profile> reread() {
        Map<String, Profile> found = new HashMap<>();
        Set<String> problems = new TreeSet<>();
        store().read(problems::add)
                .forEach(stored -> found.putIfAbsent(stored.profile().site(), stored.profile()));
        problems.stream().filter(problem -> !reported.contains(problem)).forEach(warnings);
        reported = problems;
        newest = found;
        return found;
    }

    public synchronized Path add(Profile profile) {
        Path file = store().write(profile);
        reread();
        return file;
    }

    @Override
    public synchronized Optional<Path> profileFolder() {
        return reread().isEmpty() ? Optional.empty() : Optional.of(folder());
    }

    private ProfileStore store() {
        return new ProfileStore(folder(), ProfileStore.Retention.DEFAULT);
    }

    private Path folder() {
        return directory.isEmpty()
                ? Machine.profileFolder()
                : Path.of(directory).toAbsolutePath();
    }
}
