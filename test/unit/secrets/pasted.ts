import { noise } from './samples';

// The forms in which people paste credentials, and texts that only look like them. All values are made up.

const hex = (length) => noise(length, '0123456789abcdef');
const base64 = (text) => Buffer.from(text).toString('base64');
const UUID = '3f2b8c1e-9a4d-4e6f-8b7a-1c2d3e4f5a6b';
const ID = noise(24);

const PASSWORDS = ['Hx7pQm29vLz', 'Sommer2031!', 'Tr0ub4dor&3'];
const KEYS = [noise(32), `${noise(23)}_${noise(11)}-${noise(5)}`, `${noise(27)}/${noise(9)}+${noise(3)}=`];
const each = (secrets, texts) => texts.flatMap((text) => secrets.map((secret) => [text, secret]));

/** By kind, texts with `§` where the secret goes, each with its secret. */
export const PASTED = {
  'a secret word anywhere in a name': [
    ...each(PASSWORDS, [
      ...['DB_PASSWORD_STAGING=§', 'PASSWORD_FOR_REPORTS=§', 'export SMTP_PASS_EU="§"', 'dbPasswordReadonly: "§"'],
      ...['MYSQLPASSWORDPROD=§', 'spring.datasource.password.replica=§', 'PWD_ORACLE=§', 'storePassword=§'],
      ...['ADMIN_PW_2=§', 'SENHA_BANCO=§', 'DB_PASSWORT=§', '$env:DB_PASS = "§"', 'wpa-psk=§', 'bindpw §'],
      ...['{"password_confirmation":"§"}', "'PASSWORD' => '§',", 'requirepass §', 'KEYSTORE_PASS: §'],
    ]),
    ...each(
      [...KEYS, hex(32)],
      [
        ...['API_KEY_OPENWEATHER=§', 'TOKEN_GITEA=§', 'SECRET_FOR_SIGNING=§', 'KEY_MAPS=§', 'apiKeyBilling = "§"'],
        ...['AZURE_PAT_BUILD=§', 'Ocp-Apim-Subscription-Key: §', 'X-Auth-Token-V2: §', 'HASH_SALT=§'],
        ...['AWS Secret Access Key [None]: §', 'AccountKey=§;EndpointSuffix=core.test', 'PresharedKey = §'],
        ...['API_KEYS=§', 'VAULT_SECRET_ID=§', 'Client secret (shown once): §'],
      ],
    ),
    ...each(['swordfish'], ['DB_PASSWORD_STAGING=§', 'PASSWORD_ADMIN=§', 'JWT_SECRET_PROD=§']),
    ...each([UUID, hex(40)], ['HEROKU_API_KEY=§', 'API_TOKEN_DEPLOY=§', 'my datadog api key is §']),
  ],
  'a name and a value in separate places': each(PASSWORDS, [
    ...['<add key="DbPassword" value="§" />', '<property name="password">§</property>', 'user.setPassword("§");'],
    ...['{"name": "DB_PASSWORD", "value": "§"}', '<key>Password</key>\n<string>§</string>', 'DB_PASSWORD\t§'],
    ...['variable "db_password" {\n  default = "§"\n}', 'os.getenv("DB_PASSWORD", "§")', "fill('#password', '§')"],
    ...[
      'process.env.DB_PASSWORD || "§"',
      '${DB_PASSWORD:-§}',
      'smtp.login("ann", "§")',
      '<db:password>§</db:password>',
    ],
    ...['| user | password |\n|---|---|\n| ann | § |', 'name,password,role\nann,§,admin', 'db.test:5432:shop:ann:§'],
    ...[
      'machine git.test login ann password §',
      'admin / §',
      'user: ann pass: §',
      'u: ann p: §',
      'connect(url, "root", "§")',
    ],
  ]),
  'a value on the next line': [
    ...each(PASSWORDS, [
      ...['Password:\n§', 'Password\r\n§\r\n', 'the db password is\n\n§', 'password: |\n  §\nuser: ann'],
      ...['"password":\n    "§"', 'Enter password for ann:\n§', 'password:\n```\n§\n```', 'DB_PASSWORD=\n§'],
      '{"log":"Password:\\n§\\n"}',
    ]),
    ...each(
      [...KEYS, hex(32)],
      [
        'API key\n§',
        'here is the token for staging:\n\n§',
        'token: >-\n  §',
        'tool --token \\\n  §',
        'Secret:\n> §',
        'new token below\n§',
      ],
    ),
    ...each(KEYS, ['the keys are:\n- prod: §']),
    ['Password:\n§', 'swordfish'],
  ],
  'a value with spaces': [
    ...each(
      ['qwhz plmv xkcd rtyb', 'correct horse battery staple'],
      [
        ...['EMAIL_HOST_PASSWORD=§', 'SMTP_PASS=§\nSMTP_PORT=587', 'password: §', 'my passphrase is §.'],
        ...['JWT_SECRET="§"', 'WIFI_PASSWORD = §', 'the wifi password is "§"', 'GPG_PASSPHRASE=§ # mine'],
      ],
    ),
    ['the app password for gmail is § and it works', 'qwhz plmv xkcd rtyb'],
    ['Application password: §', 'Zq8v K2mX w9Lp 4TnB 7yRc Hd4J'],
    ['ADMIN_PASSWORD=§', 'my dog has 9 fleas'],
    ['password = "§"', 'My dog has 9 fleas'],
    ['my recovery phrase is §', 'cart '.repeat(12).trim()],
    ['2FA secret: §', 'JBSW Y3DP EHPK 3PXQ'],
    ['backup codes: §', '4f7a2-9bc31 8d2e6-1a7f4'],
  ],
  'a cookie': [
    ...each(
      [`connect.sid=s%3A${noise(14)}.${noise(15)}`, `theme=dark; _shop=${noise(26)}`],
      ['curl https://shop.test/me -b §', "curl -b '§' https://shop.test", 'document.cookie = "§"', '-H "cookie: §"'],
    ),
    ['Set-Cookie: §', `sid=${noise(26)}; Path=/`],
    ...each(
      [noise(26), hex(32)],
      [
        ...['PHPSESSID=§', 'with JSESSIONID=§ it works', 'laravel_session=§', 'sessionid=§', 'my session cookie is §'],
        ...['cookies={"shop": "§"}', 'shop.test\tFALSE\t/\tTRUE\t0\tshop\t§', 'cf_clearance=§'],
      ],
    ),
  ],
  "a Secret's data": each(
    [base64('postgres://app:s3cr3t@db/shop'), base64('admin')],
    [
      'kind: Secret\ndata:\n  DATABASE_URL: §',
      'data:\n  DATABASE_URL: §',
      'apiVersion: v1\ndata:\n  url: §\nkind: Secret\nmetadata:\n  name: shop',
      'kind: Secret\r\nmetadata:\r\n  name: shop\r\nstringData:\r\n  dsn: "§"\r\ntype: Opaque',
      'kind: Secret\nstringData:\n  app.ini: |\n    §\n---\nkind: ConfigMap\ndata:\n  mode: production',
      'items:\n- apiVersion: v1\n  data:\n    a: §\n  kind: Secret\n- apiVersion: v1\n  data:\n    b: c\n  kind: ConfigMap',
      '{"apiVersion":"v1","data":{"url":"§"},"kind":"Secret"}',
      '{\n  "kind": "Secret",\n  "data": {\n    "url": "§"\n  }\n}',
      'kubectl create secret generic shop --from-literal=url=§ -n shop',
    ],
  ),
  "a command's argument": [
    ...each(
      [...PASSWORDS.slice(0, 2), 'changeit'],
      [
        ...['keytool -list -storepass §', 'jarsigner -keypass § app.jar', 'openssl pkcs12 -passin pass:§ -in a.p12'],
        ...['ldapsearch -D cn=ann -w § uid=bob', 'zip -r -P § a.zip a', '7z x -p§ a.7z', 'smbclient //nas/a -U ann%§'],
        ...['htpasswd -bc users ann §', 'echo "ann:§" | chpasswd', 'ConvertTo-SecureString § -AsPlainText'],
        ...['mosquitto_pub -u ann -P § -t a', 'rabbitmqctl add_user ann §', 'sqlplus ann/§@shop', 'http -a ann:§ :80'],
        ...['net user ann § /add', 'lftp -u ann,§ nas', 'signtool sign /f a.pfx /p § a.exe', 'tool --db-pass §'],
        ...['security unlock-keychain -p § build', 'ALTER USER ann WITH PASSWORD "§";', 'wpa_passphrase home §'],
      ],
    ),
    ...each(PASSWORDS, [
      'cqlsh -u ann -p §',
      'Connect-Db -Password §',
      'cmdkey /user:ann /pass:§',
      '> AUTH §',
      'ssh-keygen -N § -f a',
      'net use z: /user:ann §',
    ]),
    ...each(KEYS, ['ngrok config add-authtoken §', 'tool --api-key-billing §', 'vault login §', 'mvn -Dsonar.login=§']),
  ],
  'a value near a secret word': [
    ...each(KEYS, [
      ...[
        'here is my cloudflare key §',
        'the token I got from the dashboard yesterday was §.',
        'API key -> §',
        'I made a new token and here it is: §',
      ],
      ...['§ is the api key', 'use § as the token', 'key for prod (`§`)', 'try these credentials, § should do'],
      ...['new Client({ auth: { bot: "§" } })', 'Der Schlüssel für die API lautet §', 'voici la clé API : §'],
      ...['a chave da API é §', 'вот ключ от сервиса §', '这是我的密钥§请使用', 'APIキーは§です', '토큰은 §입니다'],
    ]),
    ...each(PASSWORDS, [
      ...['das Passwort für die Datenbank ist §', 'le mot de passe de la base est §', 'la clave del servidor es §'],
      ...['a senha do banco é §', 'la password del database è §', 'het wachtwoord voor de server is §'],
      ...['hasło do bazy to §', 'пароль от базы данных §', 'veritabanı şifresi §', 'lösenordet är §', 'salasana on §'],
      ...['mật khẩu là §', 'kata sandi database adalah §', 'データベースのパスワードは§です', '비밀번호는 §입니다'],
      ...[
        '数据库的密码改成了§',
        'كلمة المرور هي §',
        'पासवर्ड § है',
        'הסיסמה היא §',
        'I changed the password, it is now §',
      ],
      ...[
        'use § as the password',
        'password (staging): §',
        'log in as ann with the pass §',
        'the secret is §',
        'the password for the zip file is §',
        'password%3D§',
      ],
    ]),
    ['the password for db-prod-2 is §', 'hunter2'],
    ['the token is §', 'abcdef1234567890'],
    ['Passwort: §', 'Käsebrot7'],
    ['wallet private key §', `0x${hex(64)}`],
    ['https://mainnet.infura.io/v3/§', hex(32)],
    ['ann:§:19000:0', `$6$${noise(8)}$${noise(86)}`],
  ],
};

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
