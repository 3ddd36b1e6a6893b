/**
 * The contract between operators, and the workers that run them. Workers are virtual threads, so
 * one that waits for a slow reader holds no processor. Uses the memory and vector packages.
 */
@NullMarked
package dev.stele.engine.exec.schedule;

import org.jspecify.annotations.NullMarked;
