/**
 * Records what concurrent clients wrote and read while faults struck, and checks that record
 * against Stele's promises. It uses nothing of the product, so a fault test may reach that through
 * any interface.
 */
@NullMarked
package dev.stele.history;

import org.jspecify.annotations.NullMarked;
