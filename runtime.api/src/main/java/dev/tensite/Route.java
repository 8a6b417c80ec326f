package dev.tensite;

import java.util.List;
import org.osgi.annotation.versioning.ProviderType;

/** Where a call ran. A call is several programs when a computed value decides a shape or a branch. */
@ProviderType
public interface Route {
    /** One leg for each run of consecutive programs that went the same way, up to a bound. Never empty. */
    List<Leg> legs();

    /** The site that answered the last program. */
    default String site() {
        return legs().getLast().site();
    }

    /** Programs that one site answered for one reason. */
    @ProviderType
    interface Leg {
        String site();

        String revision();

        long generation();

        /** A word for programs to test, such as {@code REQUESTED} or {@code ABSENT}. Later releases add more. */
        String decision();

        /** A sentence for people. */
        String reason();
    }
}
