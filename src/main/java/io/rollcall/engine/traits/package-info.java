/** Users' traits as they are stored and asked about: a small code for each position, and the value behind each code. */
package io.rollcall.engine.traits;
