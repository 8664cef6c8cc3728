//! Readers and writers for the file formats of RC Cars (Creat Studio, 2002).
