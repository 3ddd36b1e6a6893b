/** The engine, which wires the packages beneath this one together. It opens no socket. */
@NullMarked
package dev.stele.engine;

import org.jspecify.annotations.NullMarked;
