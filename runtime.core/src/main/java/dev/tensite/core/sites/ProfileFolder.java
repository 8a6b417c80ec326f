package dev.tensite.core.sites;

import java.nio.file.Path;
import java.util.Optional;

/** The service that tells where this hardware's profiles are kept. */
public interface ProfileFolder {
    /** The folder, if a profile has been stored in it. */
    Optional<Path> profileFolder();
}
