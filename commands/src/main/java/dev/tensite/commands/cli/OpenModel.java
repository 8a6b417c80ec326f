package dev.tensite.commands.cli;

import dev.tensite.core.model.ObservableModel;

/** A model for the length of a command. One that was open before stays open. */
record OpenModel(ObservableModel model, boolean borrowed) implements AutoCloseable {
    @Override
    public void close() {
        if (!borrowed) {
            model.close();
        }
    }
}
