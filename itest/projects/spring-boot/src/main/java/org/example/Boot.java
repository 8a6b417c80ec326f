package org.example;

import dev.tensite.Model;
import dev.tensite.Result;
import dev.tensite.SiteStatus;
import dev.tensite.Tensor;
import dev.tensite.launcher.Tensite;
import java.nio.file.Path;
import org.springframework.boot.ApplicationArguments;
import org.springframework.boot.CommandLineRunner;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;

/** The runtime and the MiniLM model that the argument names, as beans. Spring closes them. */
@SpringBootApplication
public class Boot {
    public static void main(String[] arguments) {
        SpringApplication.run(Boot.class, arguments);
    }

    @Bean
    Tensite runtime() {
        return Tensite.start();
    }

    @Bean
    Model encoder(Tensite runtime, ApplicationArguments arguments) {
        return runtime.load(Path.of(arguments.getNonOptionArgs().getFirst()));
    }

    @Bean
    CommandLineRunner encodeOnce(Tensite runtime, Model encoder) {
        return _ -> {
            Result result = encoder.run(
                    Tensor.of(new long[][] {{101, 102}}),
                    Tensor.of(new long[][] {{1, 1}}),
                    Tensor.of(new long[][] {{0, 0}}));
            System.out.println(result.get(0) + " from " + result.route().site() + " of "
                    + runtime.sites().stream().map(SiteStatus::name).sorted().toList());
        };
    }
}
