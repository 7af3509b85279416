/** JSON-RPC over a started program's standard streams, one message a line. Returns the function that calls a method. */
export function rpcOver(program) {
  let lastId = 0;
  return async (method, params) => {
    const id = ++lastId;
    program.send({ jsonrpc: '2.0', id, method, params });
    const { result, error } = await program.next((message) => message.id === id && !message.method);
    if (error) throw new Error(`${method} failed: ${JSON.stringify(error)}`);
    return result;
  };
}
