"""A small fully connected network as a cost: backpropagation and Hessian-vector products, written out in NumPy."""
