/** Keeps the models that serve in step with a folder. A model is replaced only by one that has loaded. */
@NullMarked
package dev.tensite.server.models;

import org.jspecify.annotations.NullMarked;
