package dev.tensite.shell.session;

import java.nio.file.Path;

/** Opens sessions in this runtime. */
public interface Sessions {
    /** File names will be relative to the folder, and the site will be the default of {@code --site}. */
    Session open(Path folder, String site);
}
