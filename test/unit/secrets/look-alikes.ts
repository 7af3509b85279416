import { hex, noise, UUID } from './samples';

// Texts that only look like credentials.

const ID = noise(24);

/** By kind, what a successor needs whole. */
export const LOOK_ALIKES = {
  'accounts and addresses of machines': [
    ...[
      'ci@shop-1.iam.gserviceaccount.com',
      '1234-compute@developer.gserviceaccount.com',
      'org-123@github.com:a/b.git',
    ],
    ...[
      'shop@vs-ssh.visualstudio.com:v3/shop/api/api',
      'gitea@git.shop.test:shop.git',
      'ssh -p 22 ann@build.shop.test',
    ],
    ...['scp a.tgz deploy@build.shop.test:releases', 'ubuntu@ec2-1-2-3-4.compute.amazonaws.com', 'ann@db.internal'],
    ...['Co-Authored-By: Bot <noreply@shop.test>', 'aes256-gcm@openssh.com', 'rsync -a dist/ www@web.shop.test:site'],
  ],
  hashes: [
    ...[`rotate the key in commit ${hex(40)}`, `the token fix is in ${hex(40)}`, `${hex(7)} Fix password reset`],
    ...[`password reset broke in ${hex(8)}`, `secret scanning: ${hex(64)}  dist/app.js`, `cache key: linux-${hex(40)}`],
    ...[`key fingerprint is SHA256:${noise(43)}`, `"integrity": "sha512-${noise(86)}=="`, `TOKEN_COMMIT=${hex(40)}`],
    ...[`auth@sha256:${hex(64)}`, `the password file has md5 ${hex(32)}`, `git revert ${hex(40)} # token change`],
    ...[`Fix token refresh\n${hex(40)}`, `gpg --recv-keys ${hex(40).toUpperCase()}`, `api key bug, see ${hex(12)}`],
    ...[
      `${noise(30)}/PwR2RD/${noise(40)}`,
      `der Schlüssel wurde in Commit ${hex(40)} entfernt`,
      `commit ${hex(40)} is the key change`,
      `the commit that removed the secret is ${hex(40)}`,
    ],
  ],
  ids: [
    ...[`KMS_KEY_ID=${UUID}`, `idempotency key ${UUID}`, `primary key is ${UUID}`, `{"key": "${UUID}"}`],
    ...[`token refresh fails for request ${ID}`, `token expired, trace_id=${hex(32)}`, `session_id=${UUID}`],
    ...[`the token call toolu_${ID} failed`, `no key for customer cus_${ID}`, `nextPageToken=${ID}`, `keyId: ${ID}`],
    ...[`TOKEN_ADDRESS=0x${hex(40)}`, `the token is 0x${hex(40)}`, `public key ${noise(44)}`, `AUTH_CLIENT_ID=${ID}`],
    ...[`ssh key: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5${noise(48)}`, 'ISSUE_KEY=SHOP-1234', `sessionId=${UUID}`],
    ...[
      'secret is mounted in auth-7d9f8b6c5d-x2x4z',
      'password reset is SHOP-1234',
      `STRIPE_PUBLISHABLE_KEY=pk_live_${ID}`,
    ],
    ...[
      'KMS_KEY=arn:aws:kms:eu-west-1:123456789012:key/shop2',
      `password reset for user ${UUID}`,
      `TWILIO_SID=AC${hex(32)}`,
      'arn:aws:secretsmanager:eu-west-1:123456789012:secret:prod/db-Zq81mX',
    ],
  ],
  'paths and names': [
    ...[
      'S3_KEY=uploads/2024/a.png',
      `OBJECT_KEY=exports/${ID}/rows.csv`,
      'SSH_KEY=id_ed25519',
      'TLS_KEY=certs/web2.key',
    ],
    ...['GOOGLE_CREDENTIALS=shop-1234.json', 'ROUTING_KEY=orders.v2.created', 'REDIS_KEY=cart:1042:items'],
    ...['secretName: shop-tls-2024', 'SECRET_NAME=prod/db2', 'API_KEY_HEADER=X-Api-Key', 'PASSWORD_FILE_PROD=db1.txt'],
    ...['src/password_reset.py:42:def reset():', `the key is in /tmp/${ID}/out`, 'the password is in config/db2.yml'],
    ...[`token docs: https://docs.shop.test/d/${ID}/edit`, 'git checkout -b fix=token2', 'the secret is db-creds-v2'],
    ...[
      'password migration 20240102_add_reset.sql',
      `branch agent/fix-token-${ID}`,
      'curl -b cookies.txt https://shop.test',
    ],
  ],
  'settings about secrets': [
    ...[
      'PASSWORD_MIN_LENGTH=12',
      'PASSWORD_HASHER=argon2id',
      'TOKEN_TTL=3600s',
      'TOKEN_EXPIRES_AT=2031-01-02T03:04:05Z',
    ],
    ...['PASSWORD_RESET_TIMEOUT=86400', 'KEY_ALGORITHM=ECDSAP256SHA256', 'TOKENIZER=cl100k_base', 'AUTH_MODE=oauth2'],
    ...['password_encryption = scram-sha-256', 'PasswordAuthentication no', 'SECRET_ROTATION=30d', 'first_pass=true'],
    ...['"passwordLabel": "Enter your password"', 'SESSION_COOKIE_NAME=shop_sid2', 'PASSWORD_REGEX=^[A-Za-z0-9]{8,}$'],
    ...[
      'kind: ConfigMap\ndata:\n  MODE: production',
      'data:\n  source: database\n  rows: 12345678',
      'kind: Secret\ndata:\n  url: {{ .Values.url | b64enc }}',
    ],
    ...[
      'secretKeyRef:\n  name: shop-db2\n  key: password',
      'password:\n  type: string',
      'docker run -u 1000 -p 8080:80 web',
    ],
    ...['tool --password-file pw1.txt --token-ttl 24h', '| name | password |\n|---|---|\n| ann | required |'],
  ],
  code: [
    ...[
      'const key = Ed25519PrivateKey.generate();',
      'token = base64UrlEncode(sha256Digest)',
      'if not password:\n    return',
    ],
    ...['password VARCHAR(255) NOT NULL', 'const passwordHash2 = hash(password1);', 'key={item2.id}', 'keyCode === 13'],
    ...[
      'class OAuth2PasswordBearer:',
      'expect(password2).toBe(password1)',
      'token: Uint8Array | null',
      'setPassword("")',
    ],
    ...[
      'password: z.string().min(8)',
      'key = getS3BucketV2Name',
      'passwordInput: HTMLInputElement',
      'monkey=banana1234',
    ],
    ...[
      '    password: The password of the user',
      'import { useToken2 } from "./token2";',
      '<input type="password" id="pw2">',
    ],
    ...['password = form.password2', 'keys: [pbkdf2Sha256Iterations]', 'bypass=Stage2Check', 'author: Ann2031Lee'],
  ],
  'talk about secrets': [
    ...[
      'the password is stored using bcrypt',
      'the password is hashed with PBKDF2-HMAC-SHA256',
      'password: at least 8 characters',
    ],
    ...[
      'Password:\nSorry, try again.',
      'the token limit is 200000',
      'we keep the password in 1Password',
      'the key is AES-256-GCM',
    ],
    ...[
      'password login moved to Auth0 in v2.3.1',
      'password reset fails on iOS17 and Windows11',
      'all 12 tests pass on node22',
    ],
    ...['das Passwort ist mit Argon2id gehasht', 'le mot de passe est obligatoire', 'パスワードはUTF-8で保存します'],
    ...['the key point is claude-opus-4-6', 'password authentication failed for user "app2"', 'the token is ERC20'],
    ...[
      'Password: reset link expired',
      'the first pass took 1200ms',
      'tokens: 128k',
      'token usage since CheckpointTranscriptStart',
      'the passphrase is limited to 1024 bytes',
      '--- PASS: TestReview8Base64Literal (0.00s)',
      'the password must be 12+ characters',
    ],
  ],
};
