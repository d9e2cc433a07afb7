/* Owners and access control lists. */
#include "base/os/windows/win32.h"

#include <aclapi.h>
#include <errno.h>
#include <sddl.h>

typedef union user {
    TOKEN_USER token;
    char room[sizeof(TOKEN_USER) + SECURITY_MAX_SID_SIZE];
} user;

/* NULL, with errno, on error. */
static PSID find_user(user *found)
{
    HANDLE token;
    DWORD size;
    if (!OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token)) {
        sly_set_errno();
        return NULL;
    }
    const bool is_found = GetTokenInformation(token, TokenUser, found, sizeof *found, &size) || sly_set_errno();
    CloseHandle(token);
    return is_found ? found->token.User.Sid : NULL;
}

void *sly_private_security(void)
{
    user self;
    PSID sid = find_user(&self);
    char *name = NULL, rules[320];
    void *security = NULL;
    if (sid && ConvertSidToStringSidA(sid, &name)) {
        /* All rights, handed down, for the user, the system and administrators; and none from the folder above. */
        (void)snprintf(rules, sizeof rules, "D:P(A;OICI;FA;;;%s)(A;OICI;FA;;;SY)(A;OICI;FA;;;BA)", name);
        ConvertStringSecurityDescriptorToSecurityDescriptorA(rules, SDDL_REVISION_1, &security, NULL);
    }
    if (sid && !security)
        sly_set_errno();
    LocalFree(name);
    return security;
}

bool sly_create_private_folder(const char *path)
{
    SECURITY_ATTRIBUTES attributes = {sizeof attributes, sly_private_security(), FALSE};
    wchar_t *const wide = attributes.lpSecurityDescriptor ? sly_wide_path(path) : NULL;
    const bool is_made = wide && (CreateDirectoryW(wide, &attributes) || sly_set_errno());
    free(wide);
    LocalFree(attributes.lpSecurityDescriptor);
    return is_made;
}

/* The installer's service may write to all that is under Program Files. */
static bool is_administrator(PSID sid)
{
    static const char installer[] = "S-1-5-80-956008885-3418522649-1831038044-1853292631-2271478464";
    char *name = NULL;
    const bool is_installer = ConvertSidToStringSidA(sid, &name) && strcmp(name, installer) == 0;
    LocalFree(name);
    return is_installer || IsWellKnownSid(sid, WinBuiltinAdministratorsSid) || IsWellKnownSid(sid, WinLocalSystemSid);
}

/* A file system that has no such lists, as FAT, gives none, and lets anybody write. */
static bool lets_others_write(ACL *list, PSID owner, PSID self)
{
    const ACCESS_MASK writing = FILE_WRITE_DATA | FILE_APPEND_DATA | FILE_DELETE_CHILD | DELETE | WRITE_DAC |
                                WRITE_OWNER | GENERIC_WRITE | GENERIC_ALL;
    void *entry;
    for (DWORD k = 0; list && k < list->AceCount && GetAce(list, k, &entry); k++) {
        ACCESS_ALLOWED_ACE *const rule = entry;
        const BYTE kind = rule->Header.AceType;
        if ((kind != ACCESS_ALLOWED_ACE_TYPE && kind != ACCESS_ALLOWED_CALLBACK_ACE_TYPE) ||
            rule->Header.AceFlags & INHERIT_ONLY_ACE || !(rule->Mask & writing))
            continue;
        PSID sid = &rule->SidStart;
        const bool is_owner = EqualSid(sid, owner) || IsWellKnownSid(sid, WinCreatorOwnerRightsSid);
        if (!is_owner && !EqualSid(sid, self) && !is_administrator(sid))
            return true;
    }
    return !list;
}

static sley_status check_handle(const char *path, HANDLE file, bool must_be_own)
{
    user found;
    PSID self = find_user(&found), owner = NULL;
    ACL *list = NULL;
    void *security = NULL;
    if (!self)
        return sly_fail(SLEY_ERROR_IO, "can't tell who the user is: %s", sly_errno_text(errno));
    const DWORD error = GetSecurityInfo(file, SE_FILE_OBJECT, OWNER_SECURITY_INFORMATION | DACL_SECURITY_INFORMATION,
                                        &owner, NULL, &list, NULL, &security);
    sley_status status = SLEY_OK;
    if (error != ERROR_SUCCESS)
        status = sly_fail(SLEY_ERROR_IO, "can't read the permissions of '%s': %s", path, sly_system_error_text(error));
    else if (!owner || lets_others_write(list, owner, self))
        status = sly_fail(SLEY_ERROR_IO, "other users can write to '%s': take that right away with icacls", path);
    else if (must_be_own && !EqualSid(owner, self) && !is_administrator(owner))
        status = sly_fail(SLEY_ERROR_IO, "'%s' belongs to another user", path);
    LocalFree(security);
    return status;
}

sley_status sly_check_writers(const char *path, int descriptor, bool must_be_own)
{
    if (descriptor >= 0)
        return check_handle(path, sly_handle_of(descriptor), must_be_own);
    HANDLE file = sly_open_handle(path, READ_CONTROL, OPEN_EXISTING, NULL);
    if (file == INVALID_HANDLE_VALUE)
        return sly_fail(SLEY_ERROR_IO, "can't open '%s': %s", path, sly_errno_text(errno));
    const sley_status status = check_handle(path, file, must_be_own);
    CloseHandle(file);
    return status;
}
