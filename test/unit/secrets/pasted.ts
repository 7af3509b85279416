import { hex, noise, UUID } from './samples';

// The forms in which people paste credentials. All values are made up.

const base64 = (text) => Buffer.from(text).toString('base64');

const PASSWORDS = ['Hx7pQm29vLz', 'Sommer2031!', 'Tr0ub4dor&3'];
const KEYS = [noise(32), `${noise(23)}_${noise(11)}-${noise(5)}`, `${noise(27)}/${noise(9)}+${noise(3)}=`];
const each = (secrets, texts) => texts.flatMap((text) => secrets.map((secret) => [text, secret]));

/** By kind, texts with `§` where the secret goes, each with its secret. */
export const PASTED = {
  'a password in an odd place or an odd shape': [
    ...each(['Mango@2231', 'admin@123'], ['a senha é §, pode testar', '密码是§，试试', 'the password is §']),
    ...each(
      ['r1verStone'],
      ['<ws:Password Type="Text">§</ws:Password>', 'login,pass\nann,§', 'Account\tSecret\nann\t§'],
    ),
    ['Server=db;Uid=sa;Pwd={§};Encrypt=yes', 'Bl;ue=Ox7'],
    ['accept\ntext/html\nx-api-key\n§', UUID],
    ['use § as the passphrase', 'quiet heron counts 7 stars'],
  ],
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
