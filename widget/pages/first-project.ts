import { AdminService } from "@citewell/client/admin_service_pb";
import { ApiKeyType } from "@citewell/client/api_key_pb";
import { AuthService } from "@citewell/client/auth_service_pb";
import { createClient, type Transport } from "@connectrpc/connect";

export interface Owner {
  email: string;
  password: string;
  organizationName: string;
  setupToken: string;
}

export interface Credentials {
  projectId: string;
  secretKey: string;
  publishableKey: string;
}

/** Creates the owner, a project and its keys. After a failure, `create` goes on from that step. */
export class FirstProject {
  /** Set once signed up. The setup link is spent from then on. */
  owner?: Owner;
  private readonly made: Partial<Credentials> = {};

  constructor(private readonly transport: Transport) {}

  async create(entered: Owner): Promise<Credentials> {
    const auth = createClient(AuthService, this.transport);
    const admin = createClient(AdminService, this.transport);

    // A retry may come after the first access token has expired.
    const { accessToken } = await (this.owner ? auth.logIn(this.owner) : auth.signUp(entered));
    this.owner ??= entered;
    const options = { headers: { authorization: `Bearer ${accessToken}` } };

    const project = { name: this.owner.organizationName };
    const projectId = (this.made.projectId ??= (
      await admin.createProject({ project }, options)
    ).id);
    const createKey = async (type: ApiKeyType, name: string) =>
      (await admin.createApiKey({ projectId, apiKey: { type, name } }, options)).key;
    return {
      projectId,
      secretKey: (this.made.secretKey ??= await createKey(ApiKeyType.SECRET, "Command line")),
      publishableKey: await createKey(ApiKeyType.PUBLISHABLE, "Widget"),
    };
  }
}
