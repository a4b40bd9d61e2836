// Serves a folder on loopback, as a registry or a plain git host. Paths under /private/ want the password `opensesame`.
const { existsSync, readFileSync, statSync } = require('node:fs')
const { createServer } = require('node:http')
const { join } = require('node:path')

const server = createServer((request, response) => {
  const path = decodeURIComponent(request.url.split('?')[0])
  const login = Buffer.from(request.headers.authorization?.slice(6) ?? '', 'base64').toString()
  const file = join(process.argv[2], path)
  if (path.startsWith('/private/') && !login.endsWith(':opensesame'))
    response.writeHead(401, { 'WWW-Authenticate': 'Basic realm="kits"' }).end()
  else if (existsSync(file) && statSync(file).isFile()) response.end(readFileSync(file))
  else response.writeHead(404).end()
})
server.listen(0, '127.0.0.1', () => console.log(server.address().port))
